#pragma once

#include <map>
#include <memory>

#include "engine/runs/sweep_table.h"
#include "engine/train/run_folder.h"

namespace kiln {

/// What it takes to compare a run with others, in little memory.
struct RunRecord {
  /// At most about a thousand of a column's values, evenly picked, and its last.
  struct Curve {
    std::vector<float> iterations;
    std::vector<float> values;
  };

  Path folder;
  RunSummary summary;
  std::map<std::string, std::string> settings;  ///< A file stands for its content.
  std::string task;                             ///< It is the same for runs whose losses measure the same thing.
  std::map<std::string, Curve> curves;
  std::filesystem::file_time_type written;
};
using RunRecords = std::vector<std::shared_ptr<const RunRecord>>;

/// The runs in these folders and up to three levels below. Those of `known` that have not changed are not read again,
/// and one that cannot be read counts as failed.
RunRecords readRuns(const std::vector<Path>& folders, const RunRecords& known = {});

/// Runs side by side: those that differ only in their seeds form a group.
struct Comparison {
  explicit Comparison(RunRecords all);

  /// Headings, and then a row for each run: its folder below `root`, the settings that differ, and its results.
  [[nodiscard]] std::vector<std::vector<std::string>> table(const Path& root) const;

  RunRecords runs;
  std::vector<std::string> differingKeys;
  std::vector<RunGroup> groups;
  std::vector<size_t> groupOf;     ///< For each run.
  std::vector<std::string> tasks;  ///< The names of the different things that are learned.
  std::vector<size_t> taskOf;      ///< For each run.
};

/// The quartiles over runs, at common iterations. A run that has ended keeps its last value.
struct Band {
  std::vector<double> iterations, low, median, high;
};
Band bandOf(const RunRecords& runs, const std::string& column);

}  // namespace kiln
