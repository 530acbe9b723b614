#pragma once

#include <map>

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
  std::string description;     ///< Such as "rate 0.1 → 0.05".
  std::string experimentText;  ///< The whole experiment with the change, for the run folder.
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
  /// The iteration that those parameters are from.
  [[nodiscard]] virtual int modelIteration() const = 0;

  /// Does a little work. Returns how many seconds to wait before the next call, or nothing if no work is left.
  virtual std::optional<double> advance() = 0;
  virtual RunLog takeLog() = 0;
  /// Saves all that can be saved, as before a pause.
  virtual void save() {}
  virtual void interrupt() {}
  virtual void reconfigure(const Reconfiguration& /*change*/) {}
};

}  // namespace kiln
