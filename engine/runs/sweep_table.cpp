#include "engine/runs/sweep_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/base/numbers.h"
#include "engine/base/text.h"
#include "engine/runs/sweep.h"

namespace kiln {
namespace {

std::string medianCell(const std::vector<double>& values) { return values.empty() ? "" : tableCell(median(values)); }
std::string largestCell(const std::vector<double>& values) {
  return values.empty() ? "" : tableCell(std::ranges::max(values));
}

std::vector<std::string> rowOf(const RunGroup& group, const std::set<std::string>& measures) {
  std::vector<double> iterations, seconds, allSeconds;
  for (const RunSummary& run : group.runs) {
    allSeconds.push_back(run.seconds);
    if (!run.solved) continue;
    iterations.push_back(run.iterations);
    seconds.push_back(run.seconds);
  }
  const auto failed = std::ranges::count_if(group.runs, [](const RunSummary& run) { return !run.error.empty(); });
  std::vector row{group.label,
                  std::to_string(group.runs.size()),
                  std::to_string(iterations.size()),
                  std::to_string(failed),
                  medianCell(iterations),
                  medianCell(seconds),
                  largestCell(allSeconds)};
  for (const std::string& measure : measures) {
    std::vector<double> values;
    for (const RunSummary& run : group.runs) {
      if (const auto found = run.best.find(measure); found != run.best.end()) values.push_back(found->second);
    }
    row.insert(row.end(), {medianCell(values), largestCell(values)});
  }
  return row;
}

std::vector<std::string> mendingCells(const RunGroup& group) {
  int learned = 0;
  int mended = 0;
  std::vector<double> gates;
  std::vector<double> scores;
  for (const RunSummary& run : group.runs) {
    if (run.solved) ++(run.mending.gates > 0 ? mended : learned);
    gates.push_back(run.mending.gates);
    if (const std::optional<double> score = unmendedScore(run)) scores.push_back(*score);
  }
  return {std::to_string(learned), std::to_string(mended), medianCell(gates), medianCell(scores)};
}

}  // namespace

bool isAnyMended(const std::vector<RunGroup>& groups) {
  return std::ranges::any_of(groups, [](const RunGroup& group) {
    return std::ranges::any_of(group.runs, [](const RunSummary& run) { return run.mending.gates > 0; });
  });
}

std::optional<double> unmendedScore(const RunSummary& run) {
  return run.mending.gates > 0 ? run.mending.unmendedScore : run.bestScore;
}

std::string tableCell(double value) {
  return value >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}

SweepTable writeTable(const Sweep& sweep) {
  SweepTable table(groupsOf(sweep));
  replaceFile(sweep.folder() / "table.csv", table.csv());
  return table;
}

std::set<std::string> measuresOf(const std::vector<RunGroup>& groups) {
  std::set<std::string> measures;
  for (const RunGroup& group : groups) {
    for (const RunSummary& run : group.runs) {
      for (const auto& [name, value] : run.best) measures.insert(name);
    }
  }
  std::erase_if(measures,
                [](const std::string& name) { return name.ends_with("_loss") || name.ends_with("_baseline"); });
  return measures;
}

SweepTable::SweepTable(const std::vector<RunGroup>& groups) {
  const std::set<std::string> measures = measuresOf(groups);
  rows_.push_back({"variant", "runs", "solved", "failed", "iterations", "seconds", "max_seconds"});
  for (const std::string& measure : measures) rows_[0].insert(rows_[0].end(), {measure, "max_" + measure});
  for (const RunGroup& group : groups) rows_.push_back(rowOf(group, measures));
  if (!isAnyMended(groups)) return;
  rows_[0].insert(rows_[0].end(), {"solved_unmended", "solved_mended", "mended_gates", "unmended_wrong"});
  for (size_t i = 0; i < groups.size(); ++i)
    std::ranges::move(mendingCells(groups[i]), std::back_inserter(rows_[i + 1]));
}

std::string SweepTable::csv() const {
  std::string text;
  for (std::vector<std::string> row : rows_) {
    row[0] = csvCell(row[0]);
    text += joined(row, ",") + "\n";
  }
  return text;
}

std::string SweepTable::text() const {
  std::vector<size_t> widths(rows_[0].size());
  for (const auto& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows_) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i].empty() ? "-" : row[i], widths[i]);
    text += '\n';
  }
  return text;
}

std::vector<RunGroup> groupsOf(const Sweep& sweep) {
  std::vector<RunGroup> groups;
  for (const Sweep::Entry& entry : sweep.entries()) {
    auto group = std::ranges::find(groups, entry.variant, &RunGroup::label);
    if (group == groups.end()) group = groups.insert(group, {entry.variant, {}});
    if (auto summary = sweep.summaryOf(entry)) group->runs.push_back(std::move(*summary));
  }
  return groups;
}

}  // namespace kiln
