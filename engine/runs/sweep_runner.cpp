#include "engine/runs/sweep_runner.h"

#include <atomic>
#include <mutex>
#include <thread>

#include "engine/base/log.h"
#include "engine/base/numbers.h"
#include "engine/base/thread_pool.h"
#include "engine/runs/runs.h"

namespace kiln {
namespace {

std::unique_ptr<Trainer> startOrResume(const Sweep& sweep, const Sweep::Entry& entry, Device device) {
  const RunFolder run = sweep.runOf(entry);
  if (std::filesystem::exists(run.checkpointFile())) return resumeRun(run.path(), {}, std::move(device));
  if (std::filesystem::exists(run.path())) {
    const auto lock = run.lock();
    // A start that was cut off before its first checkpoint has no metrics to lose.
    if (std::filesystem::exists(run.metricsFile()) && std::ranges::count(readFile(run.metricsFile()), '\n') > 1)
      throw InputError(run.path().string(), "has no checkpoint to resume from; remove the folder to train it anew");
    std::filesystem::remove_all(run.path());
  }
  return startRun(sweep.experimentOf(entry), std::move(device), run.path());
}

/// Leaves word of a run that could not begin, unless its folder has something to say already.
RunSummary failedToBegin(const RunFolder& run, const std::string& why) {
  RunSummary summary;
  summary.status = RunStatus::Failed;
  summary.error = why;
  try {
    if (std::filesystem::create_directories(run.path())) run.writeSummary(summary);
  } catch (const std::exception& error) {
    logging::warn(error.what());
  }
  return summary;
}

}  // namespace

void runSweep(const Sweep& sweep, const std::vector<size_t>& places, const SweepJobs& jobs,
              const std::stop_token& stop) {
  if (places.empty()) return;
  // Whole runs share cores better than the parts of one step do. On a GPU, a second run fills the first one's waits.
  const int cores = jobs.threads > 0 ? jobs.threads : availableCores();
  const int wanted = jobs.count > 0 ? jobs.count : jobs.openDevice(1).info().kind == DeviceInfo::Kind::Cpu ? cores : 2;
  const int count = std::min(wanted, countOf(places));
  // It does not depend on how many runs are left, so that a resumed run rounds as it did before.
  const int threadsEach = std::max(1, cores / std::min(wanted, countOf(sweep.entries())));
  std::atomic<size_t> next = 0;
  std::mutex reporting;
  const auto work = [&] {
    std::optional<Device> device;
    for (size_t at = next++; at < places.size() && !stop.stop_requested(); at = next++) {
      const Sweep::Entry& entry = sweep.entries().at(places[at]);
      RunSummary summary;
      try {
        if (!device) device = jobs.openDevice(threadsEach);
        const std::unique_ptr<Trainer> trainer = startOrResume(sweep, entry, device->sibling());
        while (!stop.stop_requested() && trainer->advance()) trainer->takeLog();
        trainer->interrupt();
        summary = trainer->summary();
      } catch (const std::exception& error) {
        summary = failedToBegin(sweep.runOf(entry), messageOf(error));
      }
      if (summary.status == RunStatus::Failed) device.reset();  // It may be what failed.
      const std::scoped_lock lock(reporting);
      jobs.report(entry, summary);
    }
  };
  std::vector<std::jthread> threads(count);
  for (std::jthread& thread : threads) thread = std::jthread(work);
}

}  // namespace kiln
