#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "app/cli/commands.h"
#include "app/cli/stop_signals.h"
#include "engine/base/numbers.h"
#include "engine/base/text.h"
#include "engine/base/thread_pool.h"
#include "engine/experiment/sweep_runner.h"
#include "engine/experiment/sweep_table.h"

namespace kiln::cli {
namespace {

/// Returns whether every run ended without a fault of the machine.
bool trainHere(const Sweep& sweep, const std::vector<size_t>& places, int wantedJobs, DeviceArguments device) {
  if (places.empty()) return true;
  device = device.resolved();
  const bool onCpu = device.open().info().kind != DeviceInfo::Kind::Gpu;
  const int threads = device.threads > 0 ? device.threads : availableCores();
  // Whole runs share cores better than the parts of one step do. On a GPU, a second run fills the first one's waits.
  const int jobs = std::min(wantedJobs > 0 ? wantedJobs : onCpu ? threads : 2, countOf(places));
  device.threads = std::max(1, threads / jobs);

  int ended = 0;
  bool well = true;
  const auto report = [&](const Sweep::Entry& entry, const RunSummary& summary) {
    well = well && summary.status != RunStatus::Failed;
    fmt::print(stderr, "[{}/{}] {}, seed {}: {} after {} iterations in {}{}\n", ++ended, places.size(), entry.variant,
               entry.seed, statusName(summary.status), summary.iterations, formatDuration(summary.seconds),
               summary.error.empty() ? "" : ": " + summary.error);
  };
  catchStopSignals();
  std::stop_source stop;
  auto work = std::async(std::launch::async, [&] {
    runSweep(sweep, places, {jobs, [&] { return device.open(); }, report}, stop.get_token());
  });
  while (work.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
    if (stopAsked()) stop.request_stop();
  }
  work.get();
  if (stop.stop_requested()) fmt::print(stderr, "Stopped. The same command finishes what is missing.\n");
  return well && !stop.stop_requested();
}

}  // namespace

int sweep(const SweepArguments& arguments, const DeviceArguments& device) {
  const std::vector<int> seeds = parseSeeds(arguments.seeds);
  const Experiment base = loadExperiment(arguments.experiment, arguments.overrides, false);
  const Sweep sweep = Sweep::plan(arguments.out, variantsOf(base, arguments.variations), seeds);
  const bool well = trainHere(sweep, sweep.missing(), arguments.jobs, device);
  const SweepTable table(groupsOf(sweep));
  fmt::print("{}", table.text());
  replaceFile(sweep.folder() / "table.csv", table.csv());
  return well ? 0 : 1;
}

}  // namespace kiln::cli
