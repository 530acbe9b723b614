#pragma once

#include "engine/train/run.h"

namespace kiln {

/// The files of one run; docs/files.md describes them. Readers may look while a trainer writes.
class RunFolder {
 public:
  explicit RunFolder(Path path) : path_(std::move(path)) {}

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] Path experimentFile() const { return path_ / "experiment.toml"; }
  [[nodiscard]] Path metricsFile() const { return path_ / "metrics.csv"; }
  [[nodiscard]] Path eventsFile() const { return path_ / "events.jsonl"; }
  [[nodiscard]] Path summaryFile() const { return path_ / "summary.json"; }
  [[nodiscard]] Path modelFile() const { return path_ / "model.safetensors"; }
  [[nodiscard]] Path checkpointFile() const { return path_ / "checkpoint.safetensors"; }

  /// Throws InputError unless the folder holds a run.
  void requireRun() const;
  /// Makes the folder and locks it. Throws InputError if it holds anything already.
  [[nodiscard]] std::unique_ptr<FileLock> create() const;
  /// Throws InputError if another trainer is writing here.
  [[nodiscard]] std::unique_ptr<FileLock> lock() const;

  /// Removes the half-written files that a killed trainer left. It needs the lock.
  void sweepUp() const;

  void writeSummary(const RunSummary& summary) const;
  /// A run that says it is running, but whose trainer has died, reads as interrupted.
  [[nodiscard]] RunSummary readSummary() const;

  void writeEvents(const std::vector<RunEvent>& events) const;
  [[nodiscard]] std::vector<RunEvent> readEvents() const;

  /// Drops the rows of metrics.csv after an iteration, and returns those that stay.
  [[nodiscard]] std::vector<MetricRow> rewindMetrics(int iteration, const std::vector<std::string>& columns) const;

 private:
  [[nodiscard]] Path lockFile() const { return path_ / ".lock"; }

  Path path_;
};

/// The first line of metrics.csv.
std::vector<std::string> metricColumns(const TaskInfo& task);

}  // namespace kiln
