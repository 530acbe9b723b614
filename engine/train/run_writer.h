#pragma once

#include "engine/base/folder.h"
#include "engine/train/run_folder.h"

namespace kiln {

/// The one way to write a run. It owns the folder and its lock, so it follows a folder that is moved, fails in one that
/// is deleted, and never touches another that takes its path.
class RunWriter {
 public:
  /// For a folder that is missing, empty, or left by a start that failed before its first step. Throws InputError if it
  /// holds anything else, and FolderBusy if another trainer has it.
  static RunWriter create(const Path& path);
  /// For any folder, which is made if need be. Throws FolderBusy if another trainer has it.
  static RunWriter open(const Path& path);

  RunWriter(RunWriter&&) = default;
  RunWriter& operator=(RunWriter&&) = default;
  ~RunWriter() { folder_.dropReserve(); }

  /// For reading, where the folder is now.
  [[nodiscard]] RunFolder files() const { return RunFolder(folder_.path()); }
  [[nodiscard]] const Folder& folder() const { return folder_; }

  /// Clears what an earlier start left. Throws InputError if the folder holds results, or files that are not a run's.
  void startAnew() const;
  /// A failure is written to room that was set aside, so that a full disk cannot hide it.
  void writeSummary(const RunSummary& summary);
  void writeEvents(const std::vector<RunEvent>& events) const;
  /// Drops the rows of metrics.csv after an iteration, and returns those that stay.
  [[nodiscard]] std::vector<MetricRow> rewindMetrics(int iteration, const std::vector<std::string>& columns) const;

 private:
  explicit RunWriter(const Path& path);

  Folder folder_;
};

}  // namespace kiln
