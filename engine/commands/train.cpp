#include "engine/commands/train.h"

#include <fmt/format.h>

#include "engine/base/text.h"
#include "engine/experiment/presets.h"
#include "engine/runs/inputs.h"

namespace kiln::commands {
namespace {

Path folderFor(const TrainRequest& request, const Experiment& experiment) {
  return request.out.empty() ? freshRunFolder("runs", experiment) : request.out;
}

}  // namespace

PlannedRun planTraining(const TrainRequest& request, const Context& context) {
  std::vector<std::string> overrides = request.overrides;
  if (request.seed) overrides.push_back(fmt::format("train.seed={}", *request.seed));
  Experiment experiment = loadExperiment(fileOrPreset(request.source), overrides);
  experiment.scratch = request.scratch;
  const Path folder = folderFor(request, experiment);
  if (std::error_code ignored; equivalent(request.source, RunFolder(folder).experimentFile(), ignored))
    throw InputError(folder.string(),
                     "holds this experiment, and a run never overwrites anything; resume it, or choose another folder");
  return {folder, experiment.train.iterations,
          [=] { return startRun(experiment, context.openFor(experiment), folder); }};
}

PlannedRun planResumption(const TrainRequest& request, const Context& context) {
  const RunFolder run(request.source);
  run.requireRun();
  return {run.path(), loadStoredExperiment(run.path(), request.overrides).train.iterations,
          [=] { return resumeRun(run.path(), request.overrides, context.openFor(run), request.scratch); }};
}

PlannedRun planFork(const TrainRequest& request, const Context& context) {
  const RunFolder from(request.source);
  from.requireRun();
  Experiment experiment = loadStoredExperiment(from.path(), request.overrides);
  experiment.scratch = request.scratch;
  const Path folder = folderFor(request, experiment);
  return {folder, experiment.train.iterations,
          [=] { return forkRun(from.path(), experiment, context.openFor(experiment), folder); }};
}

std::string progressLine(const RunSummary& summary, int iterations, double loss, const std::string& scoreName) {
  constexpr int64_t width = 16;
  const int64_t filled = std::min(width, width * summary.iterations / iterations);
  const double pace = summary.iterations / summary.seconds;
  std::string line = fmt::format("[{}{}] {}/{}  loss {:.4g}", std::string(filled, '#'),
                                 std::string(width - filled, '.'), summary.iterations, iterations, loss);
  if (summary.bestScore && !scoreName.empty()) line += fmt::format("  best {} {:.3g}", scoreName, *summary.bestScore);
  if (summary.mending.gates > 0) line += " (mended)";
  line += fmt::format("  {:.{}f}/s", pace, pace < 10 ? 1 : 0);
  if (summary.status == RunStatus::Running)
    line += fmt::format("  {} left", formatDuration((iterations - summary.iterations) / pace));
  return line;
}

bool trainSweep(const Sweep& sweep, const std::vector<size_t>& places, int jobs, const Context& context) {
  if (places.empty()) return true;
  const Context settled = context.settledFor([&] { return workloadOf(sweep); });
  const auto open = [&](int threads) { return settled.access.open(settled.device, threads); };
  int ended = 0;
  bool well = true;
  const auto report = [&](const Sweep::Entry& entry, const RunSummary& summary) {
    well = well && summary.status != RunStatus::Failed;
    const std::string detail = !summary.error.empty()      ? ": " + summary.error
                               : summary.mending.gates > 0 ? ", " + summary.mending.text()
                                                           : "";
    context.say(Context::Remark::Sentence,
                fmt::format("[{}/{}] {}, seed {}: {} after {} iterations in {}{}", ++ended, places.size(),
                            entry.variant, entry.seed, statusName(summary.status), summary.iterations,
                            formatDuration(summary.seconds), detail));
  };
  runSweep(sweep, places, {jobs, context.threads, open, report}, context.stop);
  return well;
}

}  // namespace kiln::commands
