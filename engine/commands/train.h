#pragma once

#include "engine/commands/context.h"
#include "engine/runs/sweep_runner.h"

namespace kiln::commands {

struct TrainRequest {
  Path source;  ///< An experiment file or a preset, or to resume or fork a run folder.
  Path out;     ///< By default a new folder in runs/.
  std::optional<int64_t> seed;
  std::vector<std::string> overrides;
  Path scratch;  ///< See `Experiment::scratch`.
};

/// A run whose settings have been checked, and of which nothing has been written yet.
struct PlannedRun {
  Path folder;
  int iterations;
  std::function<std::unique_ptr<Trainer>()> open;  ///< Call it on the thread that trains.
};

PlannedRun planTraining(const TrainRequest& request, const Context& context);
PlannedRun planResumption(const TrainRequest& request, const Context& context);
PlannedRun planFork(const TrainRequest& request, const Context& context);

/// Such as "[####............] 250/1000  loss 0.013  41/s  18 s left".
std::string progressLine(const RunSummary& summary, int iterations, double loss, const std::string& scoreName);

/// Trains the runs at these places, and says how each ended. Returns whether none failed.
bool trainSweep(const Sweep& sweep, const std::vector<size_t>& places, int jobs, const Context& context);

}  // namespace kiln::commands
