#include "engine/runs/run_records.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/base/checksum.h"
#include "engine/base/text.h"
#include "engine/experiment/experiment.h"
#include "engine/runs/inputs.h"
#include "engine/train/metrics_reader.h"

namespace kiln {
namespace {

void findRuns(const Path& folder, int levels, std::set<Path>& found) {
  std::error_code code;
  if (std::filesystem::exists(RunFolder(folder).summaryFile(), code)) {
    found.insert(folder);
    return;
  }
  for (std::filesystem::directory_iterator entry(folder, code), end; levels > 0 && !code && entry != end;
       entry.increment(code)) {
    if (std::error_code ignored; entry->is_directory(ignored)) findRuns(entry->path(), levels - 1, found);
  }
}

void readCurves(RunRecord& record) {
  MetricsReader metrics(RunFolder(record.folder).metricsFile());
  const std::vector<std::string>& names = metrics.columns();
  const int last = record.summary.iterations;
  const int stride = 1 + last / 1000;
  std::vector<int> due(names.size(), 1);
  while (metrics.next(last)) {
    const int iteration = metrics.iteration();
    // Between picks, only a row that ends in a rarely measured column is worth parsing.
    if (iteration != last && iteration < due[lossColumn] && metrics.line().ends_with(',')) continue;
    const MetricRow row = metrics.row();
    for (size_t column = lossColumn; column < names.size(); ++column) {
      if (!std::isfinite(row[column]) || (iteration < due[column] && iteration != last)) continue;
      RunRecord::Curve& curve = record.curves[names[column]];
      curve.iterations.push_back(static_cast<float>(iteration));
      curve.values.push_back(static_cast<float>(row[column]));
      due[column] = iteration + stride;
    }
  }
}

/// What is learned, rather than how. A sweep over the grid, the steps or the behaviour is still about one task.
bool decidesTask(const Field& field) {
  const std::string& key = field.about.key;
  if (key.starts_with("data.")) return field.isEssential;
  const bool isContent =
      field.kind == Field::Kind::File || field.kind == Field::Kind::Pixels || field.kind == Field::Kind::Text;
  return key == "task.kind" || (key.starts_with("task.") && isContent);
}

void readSettings(RunRecord& record) {
  Experiment experiment = loadExperiment(RunFolder(record.folder).experimentFile(), {}, false);
  const std::map<std::string, std::string> checksums = storedChecksums(record.folder);
  for (const Field& field : describe(experiment)) {
    std::string value = toString(field.get());
    if (!field.applies || field.about.key == "description") continue;
    const bool copied = field.kind == Field::Kind::File && Path(value).stem() == field.about.key;
    if (checksums.contains(field.about.key))
      value = "#" + checksums.at(field.about.key);
    else if (copied || (field.kind == Field::Kind::Pixels && !value.empty()))
      value = "#" + checksumOf(copied ? readFile(value) : value);
    record.settings[field.about.key] = value;
    if (decidesTask(field)) record.task += value + "\n";
  }
  if (!experiment.learnsFromData()) record.task += experiment.hasGates() ? "gates" : "weights";
}

std::shared_ptr<const RunRecord> readRun(const Path& folder, const std::shared_ptr<const RunRecord>& before) {
  const RunFolder run(folder);
  auto record = std::make_shared<RunRecord>();
  record->folder = folder;
  try {
    record->written = std::filesystem::last_write_time(run.summaryFile());
    // A trainer may die without a word, so only the summary of a run that has ended can be trusted to stay.
    if (before && before->written == record->written &&
        (before->summary.status != RunStatus::Running || run.readSummary().status == RunStatus::Running))
      return before;
    record->summary = run.readSummary();
    readSettings(*record);
    readCurves(*record);
  } catch (const std::exception& error) {
    record->summary.status = RunStatus::Failed;
    if (record->summary.error.empty()) record->summary.error = error.what();
  }
  return record;
}

std::string settingOf(const RunRecord& run, const std::string& key) {
  const auto found = run.settings.find(key);
  return found == run.settings.end() ? "" : found->second;
}

}  // namespace

RunRecords readRuns(const std::vector<Path>& folders, const RunRecords& known) {
  std::set<Path> found;
  for (const Path& folder : folders) findRuns(folder, 3, found);
  std::map<Path, std::shared_ptr<const RunRecord>> before;
  for (const auto& record : known) before[record->folder] = record;
  RunRecords records;
  for (const Path& folder : found) records.push_back(readRun(folder, before[folder]));
  return records;
}

Comparison::Comparison(RunRecords all) : runs(std::move(all)) {
  std::map<std::string, std::set<std::string>> values;
  for (const auto& run : runs) {
    for (const auto& [key, value] : run->settings) values[key].insert(value);
  }
  for (const auto& [key, seen] : values) {
    if (seen.size() > 1) differingKeys.push_back(key);
  }
  // A label has the name, and the settings that differ among runs of that name.
  std::map<std::pair<std::string, std::string>, std::set<std::string>> byName;
  for (const auto& run : runs) {
    for (const std::string& key : differingKeys) byName[{settingOf(*run, "name"), key}].insert(settingOf(*run, key));
  }
  for (const auto& run : runs) {
    const std::string name = settingOf(*run, "name");
    std::vector<std::string> parts;
    for (const std::string& key : differingKeys) {
      if (key != "train.seed" && byName[{name, key}].size() > 1 && run->settings.contains(key))
        parts.push_back(key.substr(key.find('.') + 1) + " " + run->settings.at(key));
    }
    if (parts.empty() || values["name"].size() > 1)
      parts.insert(parts.begin(), run->settings.empty() ? "unreadable" : name);
    const std::string label = joined(parts, ", ");
    groupOf.push_back(std::ranges::find(groups, label, &RunGroup::label) - groups.begin());
    if (groupOf.back() == groups.size()) groups.push_back({label, {}});
    groups[groupOf.back()].runs.push_back(run->summary);
  }

  std::map<std::string, size_t> places;
  std::map<std::string, int> uses;
  for (const auto& run : runs) {
    const auto [place, isNew] = places.try_emplace(run->task, tasks.size());
    taskOf.push_back(place->second);
    if (!isNew) continue;
    const std::string name = run->settings.empty() ? "unreadable" : settingOf(*run, "name");
    tasks.push_back(++uses[name] == 1 ? name : name + " (" + std::to_string(uses[name]) + ")");
  }
}

std::vector<std::vector<std::string>> Comparison::table(const Path& root) const {
  const std::set<std::string> measures = measuresOf(groups);
  std::vector<std::vector<std::string>> rows{{"run", "status", "iterations", "seconds"}};
  rows[0].insert(rows[0].end(), measures.begin(), measures.end());
  const bool mended = isAnyMended(groups);
  if (mended) rows[0].insert(rows[0].end(), {"mended_gates", "unmended_wrong"});
  rows[0].insert(rows[0].end(), differingKeys.begin(), differingKeys.end());
  const bool troubled = std::ranges::any_of(runs, [](const auto& run) { return !run->summary.error.empty(); });
  if (troubled) rows[0].emplace_back("error");
  for (const auto& run : runs) {
    const RunSummary& summary = run->summary;
    std::vector<std::string> row{run->folder.string().substr(run->folder == root ? 0 : root.string().size() + 1),
                                 statusName(summary.status), std::to_string(summary.iterations),
                                 tableCell(summary.seconds)};
    for (const std::string& measure : measures)
      row.push_back(summary.best.contains(measure) ? tableCell(summary.best.at(measure)) : "");
    if (const std::optional<double> score = unmendedScore(summary); mended)
      row.insert(row.end(), {std::to_string(summary.mending.gates), score ? tableCell(*score) : ""});
    for (const std::string& key : differingKeys) row.push_back(settingOf(*run, key));
    if (troubled) row.push_back(summary.error);
    rows.push_back(std::move(row));
  }
  return rows;
}

Band bandOf(const RunRecords& runs, const std::string& column) {
  std::vector<std::pair<const RunRecord::Curve*, bool>> curves;  // And whether the run has ended.
  for (const auto& run : runs) {
    const RunStatus status = run->summary.status;
    if (const auto found = run->curves.find(column); found != run->curves.end())
      curves.emplace_back(&found->second, status == RunStatus::Solved || status == RunStatus::Finished);
  }
  Band band;
  if (curves.empty()) return band;
  const std::vector<float>& grid =
      std::ranges::max(curves, {}, [](const auto& curve) { return curve.first->iterations.back(); }).first->iterations;
  const size_t points = std::min<size_t>(grid.size(), 300);
  std::vector<float> values;
  for (size_t point = 0; point < points; ++point) {
    const float at = grid[points == 1 ? 0 : point * (grid.size() - 1) / (points - 1)];
    values.clear();
    for (const auto& [curve, ended] : curves) {
      const auto after = std::ranges::upper_bound(curve->iterations, at) - curve->iterations.begin();
      if (after > 0 && (ended || at <= curve->iterations.back())) values.push_back(curve->values[after - 1]);
    }
    std::ranges::sort(values);
    const auto quartile = [&](size_t which) {
      const size_t place = which * (values.size() - 1);
      return std::lerp(double{values[place / 4]}, double{values[(place + 3) / 4]}, static_cast<double>(place % 4) / 4);
    };
    band.iterations.push_back(at);
    band.low.push_back(quartile(1));
    band.median.push_back(quartile(2));
    band.high.push_back(quartile(3));
  }
  return band;
}

}  // namespace kiln
