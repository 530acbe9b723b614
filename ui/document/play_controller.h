#pragma once

#include <QPoint>
#include <QTimer>

#include "engine/automata/play_worker.h"
#include "ui/document/background.h"
#include "ui/document/devices.h"

namespace kiln::ui {

/// A rule in play, and the latest world of its worker. It runs only while something watches it.
class PlayController final : public QObject {
  Q_OBJECT

 public:
  using Probe = std::shared_ptr<const automata::AutomatonProbe>;

  struct TrialState {
    QString name;
    std::shared_ptr<const automata::TrialResult> result{};  ///< Null until it has ended.
  };

  explicit PlayController(const Devices& devices);

  /// The first rule begins running from its own start. A later one takes over the world, or starts it again.
  /// One of the same name is the same rule.
  void setRule(const Probe& probe, const QString& name, bool keepsCells);
  void clear();

  /// Null until there is a rule.
  [[nodiscard]] const std::shared_ptr<const automata::World>& world() const { return world_; }
  /// What the rule was trained to do; null for a model file without its experiment.
  [[nodiscard]] std::shared_ptr<const automata::Goal> goal() const { return probe_ ? probe_->goal : nullptr; }
  /// Whether it draws a pattern that does not last.
  [[nodiscard]] bool onlyGrows() const { return behaviour_ == automata::Behaviour::Grow; }
  [[nodiscard]] const std::function<Device()>& openCpu() const { return openCpu_; }
  /// Why the last command failed, if it did.
  [[nodiscard]] const QString& error() const { return error_; }

  /// The cell whose wires Circuit lights, if it lies in the world.
  [[nodiscard]] std::optional<QPoint> probedCell() const;
  void probe(QPoint cell);

  [[nodiscard]] bool isRunning() const { return running_; }
  void setRunning(bool running);
  /// In steps a second.
  [[nodiscard]] double speed() const { return speed_; }
  void setSpeed(double speed);
  void setWatched(const QObject* watcher, bool watches);

  /// It ends a trial. Without a rule, it does nothing but say so.
  void send(const automata::PlayWorker::Command& command);
  void configure(const std::function<void(automata::PlaySetup&)>& change, bool restart = false);
  /// Returns to the setup in which the rule was trained, and runs.
  void reset();
  /// A pattern or a picture, by itself on a grid that is enlarged to hold it.
  void loadStart(const Path& file);
  /// As RLE, or as plain text if the name ends in .cells.
  void savePattern(const Path& file);

  void startTrial(automata::Trial trial, const QString& name);
  /// It goes when the model changes.
  [[nodiscard]] const std::optional<TrialState>& trial() const { return trial_; }

 Q_SIGNALS:
  /// Another rule has begun, whose first world is here.
  void began();
  void changed();

 private:
  void applySpeed();
  void poll();

  std::function<Device()> openCpu_;
  automata::PlayWorker worker_;
  QTimer timer_;
  Probe probe_;
  QString name_;
  std::optional<automata::Behaviour> behaviour_;
  Background<std::pair<Probe, std::optional<automata::Behaviour>>> observer_;
  std::shared_ptr<const automata::World> world_;
  std::optional<TrialState> trial_;
  std::set<const QObject*> watchers_;
  QString error_;
  QPoint probed_{-1, -1};
  double speed_ = 10;
  bool running_ = false;
};

}  // namespace kiln::ui
