#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "app/cli/slurm.h"
#include "engine/base/stop_signals.h"
#include "engine/base/text.h"
#include "engine/experiment/presets.h"
#include "engine/runs/device_choice.h"
#include "engine/runs/sweep_runner.h"
#include "engine/runs/sweep_table.h"

namespace kiln::cli {
namespace {

/// Returns whether every run ended without a fault of the machine.
bool trainHere(const Sweep& sweep, const std::vector<size_t>& places, int wantedJobs, DeviceArguments device) {
  if (places.empty()) return true;
  if (device.isAutomatic()) device.name = device.openFor([&] { return workloadOf(sweep); }).info().id;

  int ended = 0;
  bool well = true;
  const auto report = [&](const Sweep::Entry& entry, const RunSummary& summary) {
    well = well && summary.status != RunStatus::Failed;
    say("[{}/{}] {}, seed {}: {} after {} iterations in {}{}\n", ++ended, places.size(), entry.variant, entry.seed,
        statusName(summary.status), summary.iterations, formatDuration(summary.seconds),
        !summary.error.empty()      ? ": " + summary.error
        : summary.mending.gates > 0 ? ", " + summary.mending.text()
                                    : "");
  };
  catchStopSignals();
  std::stop_source stop;
  auto work = std::async(std::launch::async, [&] {
    runSweep(
        sweep, places,
        {wantedJobs, device.threads, [&](int threads) { return DeviceArguments{device.name, threads}.open(); }, report},
        stop.get_token());
  });
  while (work.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
    if (stopAsked()) stop.request_stop();
  }
  work.get();
  if (stop.stop_requested()) say("Stopped. The same command finishes what is missing.\n");
  return well && !stop.stop_requested();
}

}  // namespace

int sweep(const SweepArguments& arguments, const DeviceArguments& device) {
  if (!arguments.slurm && !arguments.sbatchOptions.empty())
    throw InputError(arguments.sbatchOptions[0], "is not expected; what follows -- goes to sbatch, with --slurm");
  const std::vector<int> seeds = parseSeeds(arguments.seeds);
  const Experiment base = loadExperiment(fileOrPreset(arguments.experiment), arguments.overrides, false);
  const Sweep sweep = Sweep::plan(arguments.out, variantsOf(base, arguments.variations), seeds);
  const std::vector<size_t> missing = sweep.missing();
  if (arguments.slurm && !missing.empty()) {
    submitToSlurm(sweep, missing, device, arguments.sbatchOptions);
    say("Submitted {} runs. Once they have ended, the same command prints the table.\n", missing.size());
    return 0;
  }
  const bool well = trainHere(sweep, missing, arguments.jobs, device);
  fmt::print("{}", writeTable(sweep).text());
  return well ? 0 : 1;
}

int sweepJob(const Path& folder, size_t place, const DeviceArguments& device) {
  const Sweep sweep = Sweep::open(folder);
  if (place >= sweep.entries().size()) throw InputError(folder.string(), fmt::format("has no run number {}", place));
  if (!sweep.isMissing(sweep.entries()[place])) return 0;  // It was submitted twice.
  const bool well = trainHere(sweep, {place}, 1, device);
  writeTable(sweep);
  return well ? 0 : 1;
}

}  // namespace kiln::cli
