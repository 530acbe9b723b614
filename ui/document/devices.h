#pragma once

#include <atomic>

#include "engine/runs/device_choice.h"
#include "engine/runs/runs.h"
#include "ui/document/background.h"

namespace kiln::ui {

/// The machine's devices, which are found in the background, and the user's choice among them.
class Devices final : public QObject {
  Q_OBJECT

 public:
  explicit Devices(DeviceAccess access);

  /// Empty until the search has ended.
  [[nodiscard]] const DeviceSurvey& survey() const { return survey_; }
  [[nodiscard]] const DeviceAccess& access() const { return access_; }
  /// "auto", or a device's id.
  [[nodiscard]] const QString& choice() const { return choice_; }
  void choose(const QString& choice);
  /// Opens the device that is chosen now, for an experiment. It may be called on any thread.
  [[nodiscard]] std::function<Device()> opener(const Experiment& experiment) const;
  [[nodiscard]] std::function<Device()> opener(const RunFolder& resumed) const;

  /// Why "auto" took the device that it took last; empty if it has not been asked.
  [[nodiscard]] QString lastReason() const;

 Q_SIGNALS:
  void changed();

 private:
  [[nodiscard]] std::function<Device()> opener(std::function<DeviceChoice(const DeviceAccess&)> automatic) const;

  DeviceAccess access_;
  DeviceSurvey survey_;
  QString choice_ = "auto";
  std::shared_ptr<std::atomic<std::shared_ptr<const std::string>>> lastReason_;  // It is set on other threads.
  Background<DeviceSurvey> search_;
};

}  // namespace kiln::ui
