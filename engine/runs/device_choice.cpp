#include "engine/runs/device_choice.h"

#include <algorithm>
#include <set>

#include "engine/data/dataset.h"

namespace kiln {
namespace {

// The constants here are fitted to the benchmarks on two cores and an H200. More cores add little to jobs this small.
constexpr double gpuOpeningSeconds = 0.5;

struct StepSeconds {
  double cpu;
  double gpuFloor;
};

StepSeconds ofAutomaton(const Experiment& experiment) {
  const logic_ca::Settings& settings = experiment.automaton;
  const double steps = settings.longestRollout();
  const double cells = static_cast<double>(settings.task.width) * settings.task.height * experiment.train.batch;
  const double evaluations =
      cells * steps * settings.task.fireRate * static_cast<double>(settings.model.gatesPerCell());
  return {2e-7 * static_cast<double>(settings.model.gateCount()) + evaluations / 3e9, 1e-4 + 1.5e-5 * steps};
}

/// Nothing for files so large that reading them twice would be felt.
std::optional<StepSeconds> ofDataModel(const Experiment& experiment) {
  constexpr uintmax_t largeBytes = 8 << 20;
  if (const Path file = experiment.data.train;
      is_directory(file) || (is_regular_file(file) && file_size(file) > largeBytes))
    return std::nullopt;
  const data::Form form = supervised::formOf(experiment.architecture());
  const data::Dataset dataset = loadDataset(experiment.data, form);
  const supervised::Model model(experiment.architecture(), dataset.schema, 0);
  const auto parameters = static_cast<double>(model.parameterCount());
  const double uses = static_cast<double>(std::min(experiment.train.batch, dataset.train.count())) *
                      (form.sequential ? dataset.schema.length : 1);
  return StepSeconds{2e-5 + 1e-8 * parameters + 1.5e-10 * parameters * uses,
                     1e-4 + 1.5e-5 * static_cast<double>(model.parameters().size())};
}

}  // namespace

bool isTooSmallForAGpu(const Experiment& experiment) {
  const std::optional<StepSeconds> step =
      experiment.learnsFromData() ? ofDataModel(experiment) : ofAutomaton(experiment);
  return step && (step->cpu - step->gpuFloor) * experiment.train.iterations < gpuOpeningSeconds;
}

bool belongsOnTheCpu(const RunFolder& run) {
  try {
    return run.readSummary().device.starts_with("CPU,");
  } catch (const InputError&) {  // It was cut off before its first summary.
    return isTooSmallForAGpu(loadExperiment(run.experimentFile()));
  }
}

bool isTooSmallForAGpu(const Sweep& sweep) {
  std::set<std::string> seen;
  return std::ranges::all_of(sweep.entries(), [&](const Sweep::Entry& entry) {
    try {
      return !seen.insert(entry.variant).second || isTooSmallForAGpu(sweep.experimentOf(entry));
    } catch (const InputError&) {
      return true;  // Its runs will fail with the same message, and the others go on.
    }
  });
}

}  // namespace kiln
