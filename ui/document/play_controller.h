#pragma once

#include <QPoint>

#include "engine/automata/goal.h"
#include "engine/automata/play_worker.h"
#include "ui/document/run_controller.h"
#include "ui/plots/text.h"

namespace kiln::ui {

/// The rule being played, which follows the run or comes from a file, and the latest world of its worker.
class PlayController final : public QObject {
  Q_OBJECT

 public:
  /// The one model that is shown, played and exported.
  struct Subject {
    std::shared_ptr<const TensorFile> model;  ///< Null if there is none yet.
    QString name;                             ///< Such as "best model, iteration 725".
  };

  PlayController(const RunController& run, const Devices& devices);

  [[nodiscard]] Subject subject() const;

  /// Null until there is a rule.
  [[nodiscard]] const std::shared_ptr<const automata::World>& world() const { return world_; }
  /// What the rule was trained to do; null for a model file.
  [[nodiscard]] const std::shared_ptr<const automata::Goal>& goal() const { return goal_; }
  [[nodiscard]] const std::function<Device()>& openCpu() const { return openCpu_; }
  [[nodiscard]] bool follows() const { return follows_; }
  void setFollows(bool follows);
  /// Whether the model to show is not the rule in play but that of a run that learns from data.
  [[nodiscard]] bool yieldsToRun() const {
    return follows_ && run_.state() != RunController::State::None && run_.experiment().learnsFromData();
  }
  /// The cell whose wires Circuit lights, if it lies in the world.
  [[nodiscard]] std::optional<QPoint> probedCell() const;
  void probe(QPoint cell);
  void setSpeed(double speed) { worker_.setSpeed(speed); }

  /// Without a rule, it does nothing but say so.
  void send(const automata::PlayWorker::Command& command);
  void configure(const std::function<void(automata::PlaySetup&)>& change, bool restart = false);
  void loadModel(const Path& file);
  /// A pattern or a picture, by itself on a grid that is enlarged to hold it.
  void loadStart(const Path& file);
  /// As RLE, or as plain text if the name ends in .cells.
  void savePattern(const Path& file);

 Q_SIGNALS:
  void changed();
  void failed(const QString& message);

 private:
  void followRun();
  void poll();
  using Loaded = std::pair<std::shared_ptr<const automata::Automaton>, Subject>;
  void adopt(const Loaded& loaded);

  const RunController& run_;
  std::function<Device()> openCpu_;
  automata::PlayWorker worker_;
  Background<Loaded> loader_{[this](const Loaded& loaded) { adopt(loaded); },
                             [this](const std::string& failure) { Q_EMIT failed(sentence(failure)); }};
  Subject subject_;
  QTimer timer_;
  bool follows_ = true;
  std::shared_ptr<const automata::AutomatonProbe> followed_;
  Path followedRun_;
  QPoint probed_{-1, -1};
  std::shared_ptr<const automata::Goal> goal_;
  std::shared_ptr<const automata::World> world_;
};

}  // namespace kiln::ui
