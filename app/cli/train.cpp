#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "app/cli/progress_bar.h"
#include "engine/base/stop_signals.h"
#include "engine/base/text.h"
#include "engine/experiment/presets.h"
#include "engine/runs/inputs.h"
#include "engine/runs/runs.h"
#include "engine/train/worker.h"

namespace kiln::cli {
namespace {

int supervise(const Worker::Opener& open, Path folder, int iterations) {
  catchStopSignals();
  Worker worker(open);
  ProgressBar progress(iterations);
  Worker::News news;
  double loss = 0;
  while (news.summary.status == RunStatus::Running) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (stopAsked()) worker.interrupt();
    news = worker.poll();
    if (news.failure) std::rethrow_exception(news.failure);
    if (!news.folder.empty()) folder = news.folder;
    if (news.started) progress.begin(news.started->task);
    if (!news.log.rows.empty()) loss = news.log.rows.back()[lossColumn];
    for (const RunEvent& event : news.log.events) progress.announce(event);
    progress.update(news.summary, loss);
  }
  const RunSummary& summary = news.summary;
  progress.finish(summary, loss);
  fmt::print("{} after {} iterations in {}: {}\n", statusName(summary.status), summary.iterations,
             formatDuration(summary.seconds), folder.string());
  if (summary.mending.gates > 0) fmt::print("  {}\n", summary.mending.text());
  for (const auto& [column, value] : summary.best) fmt::print("  {} {:.6g}\n", column, value);
  if (!summary.error.empty()) throw Error(summary.error);
  if (summary.status != RunStatus::Interrupted) return 0;
  say("Continue it with: kiln-cli resume {}\n", folder.string());
  return 1;
}

}  // namespace

int train(const TrainArguments& arguments, const DeviceArguments& device) {
  std::vector<std::string> overrides = arguments.overrides;
  if (arguments.seed) overrides.push_back(fmt::format("train.seed={}", *arguments.seed));
  const Experiment experiment = loadExperiment(fileOrPreset(arguments.source), overrides);
  const Path folder = arguments.out.empty() ? freshRunFolder("runs", experiment) : arguments.out;
  if (std::error_code ignored; equivalent(arguments.source, RunFolder(folder).experimentFile(), ignored))
    throw InputError(folder.string(),
                     "holds this experiment, and a run never overwrites anything; resume it, or choose another folder");
  return supervise([&] { return startRun(experiment, device.openFor(experiment), folder); }, folder,
                   experiment.train.iterations);
}

int fork(const TrainArguments& arguments, const DeviceArguments& device) {
  const RunFolder from(arguments.source);
  from.requireRun();
  const Experiment experiment = loadStoredExperiment(from.path(), arguments.overrides);
  const Path folder = arguments.out.empty() ? freshRunFolder("runs", experiment) : arguments.out;
  return supervise([&] { return forkRun(from.path(), experiment, device.openFor(experiment), folder); }, folder,
                   experiment.train.iterations);
}

int resume(const TrainArguments& arguments, const DeviceArguments& device) {
  const RunFolder run(arguments.source);
  run.requireRun();
  const int iterations = loadStoredExperiment(run.path(), arguments.overrides).train.iterations;

  return supervise([&] { return resumeRun(run.path(), arguments.overrides, device.openFor(run)); }, run.path(),
                   iterations);
}

}  // namespace kiln::cli
