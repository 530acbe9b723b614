#pragma once

#include <QObject>

#include <deque>
#include <future>
#include <thread>

#include "engine/runs/sweep.h"
#include "ui/document/devices.h"

namespace kiln::ui {

/// Runs sweeps one after another, off the UI thread. Closing it ends the runs under way with a checkpoint.
class SweepQueue final : public QObject {
  Q_OBJECT

 public:
  struct Entry {
    Path folder;
    std::shared_future<Sweep> plan;
    QString state;
  };

  explicit SweepQueue(const Devices& devices) : devices_(devices) {}

  /// The plan is made at once, so a sweep that never gets its turn can be finished from its folder.
  void add(const Path& folder, std::function<Sweep()> plan);
  /// Ends the sweep under way, and drops those that wait.
  void stop();
  [[nodiscard]] const std::deque<Entry>& entries() const { return entries_; }
  [[nodiscard]] bool busy() const { return current_ < entries_.size(); }

 Q_SIGNALS:
  void changed();
  void failed(const QString& message);

 private:
  void startCurrent();
  void work(const std::stop_token& stop, const std::shared_future<Sweep>& plan, const DeviceAccess& access,
            const std::string& choice);
  void post(const QString& state, bool ended, const QString& failure = {});

  const Devices& devices_;
  std::deque<Entry> entries_;
  size_t current_ = 0;
  std::jthread thread_;
};

}  // namespace kiln::ui
