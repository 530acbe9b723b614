#pragma once

#include <set>
#include <string>
#include <vector>

#include "engine/train/run.h"

namespace kiln {

/// The runs of one variant that have ended or are under way.
struct RunGroup {
  std::string label;
  std::vector<RunSummary> runs;
};

/// A row for each group: how many runs solved the task, their median iterations and seconds, the slowest of all
/// runs, and the median and the largest of each value that was measured on the best models. If any of those models is
/// mended, it also tells how many solved the task with mending and how many without, and the scores as trained.
class SweepTable {
 public:
  explicit SweepTable(const std::vector<RunGroup>& groups);

  /// The first holds the headings. A cell is empty where there is nothing to measure.
  [[nodiscard]] const std::vector<std::vector<std::string>>& rows() const { return rows_; }
  [[nodiscard]] std::string csv() const;
  /// With aligned columns.
  [[nodiscard]] std::string text() const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

class Sweep;
std::vector<RunGroup> groupsOf(const Sweep& sweep);
/// Stores the table as it stands in the sweep's folder.
SweepTable writeTable(const Sweep& sweep);

/// The values of the best models that are worth a column.
std::set<std::string> measuresOf(const std::vector<RunGroup>& groups);
bool isAnyMended(const std::vector<RunGroup>& groups);
/// What a run's best model scored before any mending.
std::optional<double> unmendedScore(const RunSummary& run);
std::string tableCell(double value);

}  // namespace kiln
