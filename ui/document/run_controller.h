#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include "engine/gates/gate_probes.h"
#include "engine/runs/stored_model.h"
#include "engine/train/verdict.h"
#include "engine/train/worker.h"
#include "ui/document/devices.h"
#include "ui/document/document.h"

namespace kiln::ui {

/// The run or the model file that every workspace shows. It polls a Worker, keeps what that delivers, and never waits
/// for it.
class RunController final : public QObject {
  Q_OBJECT

 public:
  enum class State : uint8_t {
    None,
    Starting,
    Training,
    Paused,
    Following,  ///< Another program is training.
    Ended,
    ModelFile,
  };

  /// The gates as they were after an iteration.
  struct GateRecord {
    int iteration;
    std::shared_ptr<const GateProbe> gates;
  };

  /// Live settings that change in the document reach its run at once.
  RunController(Document& document, const Devices& devices);

  /// Trains the document's experiment in a new folder, after ending any earlier run. If paused, it takes one step.
  void train(bool paused = false);
  /// Shows a run folder, whose experiment the document holds. The overrides say where its inputs have moved to.
  void open(const Path& folder, std::vector<std::string> inputPlaces);
  void openModel(StoredModel stored, const Path& file);
  void pause();
  /// Continues a paused run, or an ended one from its checkpoint.
  void resume();
  /// Resumes the folder that is being opened, without waiting to have read it.
  void resumeFolder(bool oneStep = false);
  /// Trains the document's settings in a new folder, from the checkpoint of a run that has ended or is paused.
  void fork();
  /// Takes one iteration of a live run, or of an ended one that can go on.
  void step();
  void stop();
  void watch(std::set<std::string> probes);
  /// Which model the snapshots are of.
  void show(ModelChoice choice, int keptIteration);

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] bool isLive() const {
    return state_ == State::Starting || state_ == State::Training || state_ == State::Paused;
  }
  [[nodiscard]] bool canResume() const;
  /// Whether a step would continue this run, which it does only for the experiment that the run is of.
  [[nodiscard]] bool canStep() const { return canResume() && followsDocument() && fixedDifferences().empty(); }
  /// Whether the document is still the run's experiment, perhaps with other settings.
  [[nodiscard]] bool followsDocument() const;
  /// Whether the document has become another experiment altogether, or a model file came without one.
  [[nodiscard]] bool isApart() const { return !belongsToDocument_; }
  /// Of the document from the run.
  [[nodiscard]] std::vector<Difference> changes() const;
  /// The keys that differ in the document, but will reach only the next run.
  [[nodiscard]] std::vector<std::string> pendingKeys() const;

  /// Or the model file.
  [[nodiscard]] const Path& folder() const { return folder_; }
  /// Such as "best model, iteration 725".
  [[nodiscard]] QString modelName() const;
  [[nodiscard]] const Experiment& experiment() const { return experiment_; }
  [[nodiscard]] Evidence evidence() const {
    return {metrics_, events_, summary_, task_, experiment_.train, *snapshot_};
  }
  /// Why it is on its device, if "auto" chose that.
  [[nodiscard]] const QString& deviceReason() const { return deviceReason_; }
  [[nodiscard]] const TaskInfo& task() const { return task_; }
  [[nodiscard]] const RunSummary& summary() const { return summary_; }
  [[nodiscard]] const Metrics& metrics() const { return metrics_; }
  [[nodiscard]] const std::vector<RunEvent>& events() const { return events_; }
  [[nodiscard]] const Snapshot& snapshot() const { return *snapshot_; }
  /// Thinned as it grows, so that its memory is bounded.
  [[nodiscard]] const std::vector<GateRecord>& gateHistory() const { return gateHistory_; }

 Q_SIGNALS:
  /// Another run or model file has taken the place of the last, or nothing has.
  void replaced();
  /// The run's folder exists.
  void started();
  /// What can be done with the run, or what it would show, has changed. Editing the document does that too.
  void stateChanged();
  /// There is something new to show. It comes a few times a second at most, unless the state has changed.
  void progressed();
  void failed(const QString& message);

 private:
  /// The keys that differ in the document, and cannot change in mid-run.
  [[nodiscard]] std::vector<std::string> fixedDifferences() const;
  void follow();
  void clear(State state);
  void pollLeaving();
  void launch(const Worker::Opener& open, bool following, bool paused);
  void poll();
  void take(Worker::News news);
  void recordGates();
  void applyLiveSettings();

  Document& document_;
  const Devices& devices_;
  std::unique_ptr<Worker> worker_;
  std::vector<std::unique_ptr<Worker>> leaving_;  // Still writing their last checkpoint.
  QTimer timer_;
  QElapsedTimer sinceProgress_;
  std::set<std::string> watched_{GateProbe::name, automata::AutomatonProbe::name};
  State state_ = State::None;
  bool following_ = false;
  bool belongsToDocument_ = false;
  bool unshown_ = false;

  Path folder_;
  std::vector<std::string> inputPlaces_;
  QString deviceReason_;
  Experiment experiment_;
  std::optional<std::pair<Path, Experiment>> beforeLaunch_;  // To show again if a fork or a resume is refused.
  TaskInfo task_;
  RunSummary summary_;
  Metrics metrics_;
  std::vector<RunEvent> events_;
  std::shared_ptr<const Snapshot> snapshot_ = std::make_shared<Snapshot>();
  std::vector<GateRecord> gateHistory_;
};

}  // namespace kiln::ui
