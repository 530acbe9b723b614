#include "engine/train/run_folder.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/base/text.h"

namespace kiln {
namespace {

using Json = nlohmann::ordered_json;
constexpr int runFormat = 1;
constexpr std::array statusNames{"running", "solved", "finished", "interrupted", "diverged", "failed"};

void requireFormat(const Json& summary, const Path& file) {
  if (const auto format = summary.find("format"); format != summary.end() && format->is_number() && *format > runFormat)
    throw InputError(file.string(), "is from a newer Kiln");
}

/// Messages may quote file names that are not UTF-8.
std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string statusName(RunStatus status) { return statusNames.at(static_cast<size_t>(status)); }

std::vector<std::string> metricColumns(const TaskInfo& task) {
  std::vector<std::string> columns{"iteration", "seconds"};
  columns.insert(columns.end(), task.stepColumns.begin(), task.stepColumns.end());
  columns.insert(columns.end(), task.evaluationColumns.begin(), task.evaluationColumns.end());
  return columns;
}

void RunFolder::requireRun() const {
  // A run that was cut off before its first checkpoint has only its lock to show.
  std::error_code ignored;
  const bool begun = std::filesystem::exists(lockFile(), ignored) && !std::filesystem::exists(summaryFile(), ignored);
  for (const Path& file : {experimentFile(), begun ? lockFile() : checkpointFile()}) {
    if (!std::filesystem::exists(file, ignored)) {
      throw InputError(path_.string(), "is not a run folder: it has no " + file.filename().string());
    }
  }
  // A damaged summary is no obstacle, since a resume rewrites it.
  if (std::filesystem::exists(summaryFile(), ignored))
    requireFormat(Json::parse(readFile(summaryFile()), nullptr, false), summaryFile());
}

std::unique_ptr<FileLock> RunFolder::create() const {
  makeEmptyFolder(path_, "is not empty, and a run never overwrites anything; resume it, or choose another folder");
  return lock();
}

std::unique_ptr<FileLock> RunFolder::lock() const {
  return std::make_unique<FileLock>(lockFile(), "is being trained in already");
}

void RunFolder::sweepUp() const {
  for (const auto& entry : std::filesystem::directory_iterator(path_)) {
    if (entry.path().extension() == ".tmp" && entry.path().filename().string().starts_with('.'))
      std::filesystem::remove(entry);
  }
}

void RunFolder::writeSummary(const RunSummary& summary) const {
  Json json{{"format", runFormat},
            {"status", statusName(summary.status)},
            {"iterations", summary.iterations},
            {"seconds", summary.seconds},
            {"device", summary.device}};
  if (summary.bestScore) {
    json["best_score"] = *summary.bestScore;
    json["best_iteration"] = summary.bestIteration;
    json["best_solved"] = summary.solved;
    json["best"] = summary.best;
  }
  if (!summary.error.empty()) json["error"] = summary.error;
  replaceFile(summaryFile(), dump(json, 2),
              summary.status == RunStatus::Running ? Durability::Cached : Durability::Synced);
}

RunSummary RunFolder::readSummary() const {
  const bool alive = FileLock::isHeld(lockFile());  // First: a trainer writes its last summary before it lets go.
  try {
    const Json json = Json::parse(readFile(summaryFile()));
    requireFormat(json, summaryFile());
    const auto status =
        static_cast<size_t>(std::ranges::find(statusNames, json.at("status").get<std::string>()) - statusNames.begin());
    if (status == statusNames.size()) throw InputError(summaryFile().string(), "has an unknown status");
    RunSummary summary{static_cast<RunStatus>(status),
                       json.at("iterations"),
                       json.at("seconds"),
                       json.at("device"),
                       std::nullopt,
                       json.value("best_iteration", 0),
                       json.value("best_solved", false),
                       json.value("error", ""),
                       json.value("best", std::map<std::string, double>())};
    if (json.contains("best_score")) summary.bestScore = json["best_score"].get<double>();
    if (summary.status == RunStatus::Running && !alive) summary.status = RunStatus::Interrupted;
    return summary;
  } catch (const Json::exception& error) {
    throw InputError(summaryFile().string(), std::string("is damaged: ") + error.what());
  }
}

void RunFolder::writeEvents(const std::vector<RunEvent>& events) const {
  std::string text;
  for (const RunEvent& event : events) text += dump({{"iteration", event.iteration}, {"text", event.text}}, -1);
  replaceFile(eventsFile(), text);
}

std::vector<RunEvent> RunFolder::readEvents() const {
  std::vector<RunEvent> events;
  if (std::error_code ignored; !std::filesystem::exists(eventsFile(), ignored)) return events;
  const std::string text = readFile(eventsFile());
  try {
    for (const std::string_view line : split(text, '\n')) {
      if (trimmed(line).empty()) continue;
      const Json json = Json::parse(line);
      events.push_back({json.at("iteration"), json.at("text")});
    }
  } catch (const Json::exception& error) {
    throw InputError(eventsFile().string(), std::string("is damaged: ") + error.what());
  }
  return events;
}

std::vector<MetricRow> RunFolder::rewindMetrics(int iteration, const std::vector<std::string>& columns) const {
  const std::string text = readFile(metricsFile());
  const std::vector<std::string_view> lines = split(text, '\n');
  std::string kept = joined(columns, ",") + "\n";
  if (trimmed(lines[0]) != trimmed(kept))
    throw InputError(metricsFile().string(), "does not have the columns " + joined(columns, ","));
  std::vector<MetricRow> rows;
  for (int line = 1; line <= iteration; ++line) {
    const auto row = line < std::ssize(lines) ? parseMetricRow(lines[line], columns.size()) : std::nullopt;
    if (!row || (*row)[iterationColumn] != line) {
      throw InputError({{"", fmt::format("should hold iteration {}, which the checkpoint has passed", line),
                         metricsFile().string(), line + 1}});
    }
    rows.push_back(*row);
    kept.append(lines[line]).push_back('\n');
  }
  replaceFile(metricsFile(), kept);
  return rows;
}

}  // namespace kiln
