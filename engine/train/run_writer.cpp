#include "engine/train/run_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/train/metrics_reader.h"

namespace kiln {
namespace {

constexpr size_t summaryReserveBytes = 16 << 10;

void requireNothingToLose(const RunFolder& run) {
  const std::vector<std::string> names = namesIn(run.path());
  // A start takes the lock before it writes, and the lock's file stays.
  const bool leftByAStart = (isThere(run.path() / Folder::lockName) || isThere(run.summaryFile())) &&
                            std::ranges::all_of(names, run_files::includes);
  if (names.empty() || (leftByAStart && !run.holdsResults())) return;
  throw InputError(run.path().string(),
                   "is not empty, and a run never overwrites anything; resume it, or choose another folder");
}

}  // namespace

RunWriter::RunWriter(const Path& path) : folder_(path) {
  folder_.lock("is being trained in already");
  // These are the half-written files of a trainer that was killed.
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    const std::string name = entry.path().filename().string();
    if (Folder::isTemporary(name)) folder_.remove(name);
  }
  folder_.reserve(summaryReserveBytes);
}

RunWriter RunWriter::open(const Path& path) {
  makeFolder(path);
  return RunWriter(path);
}

RunWriter RunWriter::create(const Path& path) {
  makeFolder(path);
  requireNothingToLose(RunFolder(path));  // Before the lock too, whose file must not be left in a user's folder.
  RunWriter writer(path);
  writer.startAnew();
  return writer;
}

void RunWriter::startAnew() const {
  requireNothingToLose(files());
  // The folder and its lock stay: NFS cannot remove a folder in which a file is open.
  using namespace run_files;
  for (const char* name : {summary, model, checkpoint, events, metrics, parent}) folder_.remove(name);
}

void RunWriter::writeSummary(const RunSummary& summary) {
  const std::string text = summaryText(summary);
  if (summary.status == RunStatus::Failed)
    folder_.replaceFromReserve(run_files::summary, text);
  else
    folder_.replace(run_files::summary, text,
                    summary.status == RunStatus::Running ? Durability::Cached : Durability::Synced);
}

void RunWriter::writeEvents(const std::vector<RunEvent>& events) const {
  folder_.replace(run_files::events, eventsText(events));
}

std::vector<MetricRow> RunWriter::rewindMetrics(int iteration, const std::vector<std::string>& columns) const {
  MetricsReader metrics(files().metricsFile());
  metrics.requireColumns(columns);
  std::string kept = joined(columns, ",") + "\n";
  std::vector<MetricRow> rows;
  while (metrics.iteration() < iteration) {
    if (!metrics.next(iteration)) {
      throw InputError(
          files().metricsFile().string(),
          fmt::format("should hold iteration {}, which the checkpoint has passed", metrics.iteration() + 1));
    }
    rows.push_back(metrics.row());
    kept += metrics.line() + "\n";
  }
  folder_.replace(run_files::metrics, kept);
  return rows;
}

}  // namespace kiln
