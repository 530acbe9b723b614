#pragma once

#include <map>

#include "engine/train/mending.h"
#include "engine/train/metrics.h"
#include "engine/train/task.h"

namespace kiln {

enum class RunStatus : uint8_t { Running, Solved, Finished, Interrupted, Diverged, Failed };

std::string statusName(RunStatus status);

/// Where a run stands: the content of summary.json.
struct RunSummary {
  RunStatus status = RunStatus::Running;
  int iterations = 0;
  double seconds = 0;
  std::string device;
  std::optional<double> bestScore;
  int bestIteration = 0;
  bool solved = false;                 ///< Whether the best model solves the task.
  std::string error;                   ///< Why it failed or diverged.
  std::map<std::string, double> best;  ///< The best model's value for each evaluation column.
  Mending mending{};                   ///< Of the best model.
};

enum class ModelChoice : uint8_t { Best, Latest, Kept };

/// Which of a run's models its task holds.
struct ModelName {
  ModelChoice choice = ModelChoice::Latest;
  int iteration = 0;
  Mending mending{};

  /// Such as "best model, iteration 725".
  [[nodiscard]] std::string text() const;
};

/// What has happened since it was last asked for.
struct RunLog {
  bool restarted = false;  ///< If so, forget earlier rows and events.
  std::vector<MetricRow> rows;
  std::vector<RunEvent> events;
};

/// Settings for the rest of a run.
struct Reconfiguration {
  TrainSettings settings;
  std::string description;  ///< Such as "rate 0.1 → 0.05".
};

/// What a Worker drives: training, or following a folder that something else trains in.
class Run {
 public:
  virtual ~Run() = default;
  [[nodiscard]] virtual Task& task() = 0;
  [[nodiscard]] virtual const std::vector<std::string>& columns() const = 0;
  [[nodiscard]] virtual const RunSummary& summary() const = 0;
  /// Changes whenever the task's parameters do.
  [[nodiscard]] virtual int64_t modelVersion() const = 0;
  /// The latest model while it trains, and the best one once it has ended, unless `show` has said otherwise.
  [[nodiscard]] virtual ModelName shownModel() const = 0;
  /// Where its folder is now; empty if it has none.
  [[nodiscard]] virtual Path folder() const = 0;

  /// Does a little work. Returns how many seconds to wait before the next call, or nothing if no work is left.
  virtual std::optional<double> advance() = 0;
  virtual RunLog takeLog() = 0;
  /// Has the task hold that model, if the run has it. It changes nothing about training.
  virtual void show(ModelChoice choice) = 0;
  /// The same for the model that was kept after an iteration.
  virtual void showKept(int iteration) = 0;
  /// Saves all that can be saved, as before a pause.
  virtual void save() {}
  virtual void interrupt() {}
  virtual void reconfigure(const Reconfiguration& /*change*/) {}
};

}  // namespace kiln
