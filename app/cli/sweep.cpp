#include <fmt/format.h>

#include <future>

#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "app/cli/slurm.h"
#include "engine/base/stop_signals.h"
#include "engine/experiment/presets.h"
#include "engine/runs/sweep_table.h"

namespace kiln::cli {
namespace {

/// Returns whether every run ended without a fault of the machine.
bool trainHere(const Sweep& sweep, const std::vector<size_t>& places, int jobs, Context context) {
  catchStopSignals();
  std::stop_source stop;
  context.stop = stop.get_token();
  auto work = std::async(std::launch::async, [&] { return commands::trainSweep(sweep, places, jobs, context); });
  while (work.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
    if (stopAsked()) stop.request_stop();
  }
  const bool well = work.get();
  if (stop.stop_requested()) say("Stopped. The same command finishes what is missing.\n");
  return well && !stop.stop_requested();
}

}  // namespace

int sweep(const SweepArguments& arguments, const Context& context) {
  if (!arguments.slurm && !arguments.sbatchOptions.empty())
    throw InputError(arguments.sbatchOptions[0], "is not expected; what follows -- goes to sbatch, with --slurm");
  const std::vector<int> seeds = parseSeeds(arguments.seeds);
  const Experiment base = loadExperiment(fileOrPreset(arguments.experiment), arguments.overrides, false);
  const Sweep sweep = Sweep::plan(arguments.out, variantsOf(base, arguments.variations), seeds);
  const std::vector<size_t> missing = sweep.missing();
  if (arguments.slurm && !missing.empty()) {
    submitToSlurm(sweep, missing, context, arguments.sbatchOptions);
    say("Submitted {} runs. Once they have ended, the same command prints the table.\n", missing.size());
    return 0;
  }
  const bool well = trainHere(sweep, missing, arguments.jobs, context);
  fmt::print("{}", writeTable(sweep).text());
  return well ? 0 : 1;
}

int sweepJob(const Path& folder, size_t place, const Context& context) {
  const Sweep sweep = Sweep::open(folder);
  if (place >= sweep.entries().size()) throw InputError(folder.string(), fmt::format("has no run number {}", place));
  if (!sweep.isMissing(sweep.entries()[place])) return 0;  // It was submitted twice.
  const bool well = trainHere(sweep, {place}, 1, context);
  writeTable(sweep);
  return well ? 0 : 1;
}

}  // namespace kiln::cli
