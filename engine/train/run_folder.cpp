#include "engine/train/run_folder.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/base/folder.h"
#include "engine/base/text.h"
#include "engine/train/metrics_reader.h"

namespace kiln {
namespace {

using Json = nlohmann::ordered_json;
constexpr int runFormat = 1;

std::optional<int> keptIterationOf(const std::string& name) {
  const auto iteration = static_cast<int>(parseInteger(split(Path(name).stem().string(), '-').back()).value_or(0));
  return name == run_files::kept(iteration) ? std::optional(iteration) : std::nullopt;
}

void requireFormat(const Json& summary, const Path& file) {
  if (const auto format = summary.find("format"); format != summary.end() && format->is_number() && *format > runFormat)
    throw InputError(file.string(), "is from a newer Kiln");
}

/// Messages may quote file names that are not UTF-8.
std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

RunStatus statusNamed(const std::string& name, const Path& file) {
  for (int status = 0; status <= static_cast<int>(RunStatus::Failed); ++status) {
    if (statusName(static_cast<RunStatus>(status)) == name) return static_cast<RunStatus>(status);
  }
  throw InputError(file.string(), "has an unknown status");
}

}  // namespace

std::string run_files::kept(int iteration) { return fmt::format("kept-{}.safetensors", iteration); }

std::vector<int> RunFolder::keptIterations() const {
  std::vector<int> iterations;
  if (!isThere(path_)) return iterations;
  for (const std::string& name : namesIn(path_)) {
    if (const std::optional<int> iteration = keptIterationOf(name)) iterations.push_back(*iteration);
  }
  std::ranges::sort(iterations);
  return iterations;
}

bool run_files::includes(const std::string& name) {
  const std::array own{experiment, inputs, parent, metrics, events, summary, model, checkpoint};
  const std::array copies{"task.target", "task.starts", "data.train", "data.test"};
  return std::ranges::count(own, name) > 0 || keptIterationOf(name) ||
         std::ranges::any_of(copies, [&](const char* key) { return name.starts_with(key); });
}

std::vector<std::string> metricColumns(const TaskInfo& task) {
  std::vector<std::string> columns{"iteration", "seconds"};
  columns.insert(columns.end(), task.stepColumns.begin(), task.stepColumns.end());
  columns.insert(columns.end(), task.evaluationColumns.begin(), task.evaluationColumns.end());
  return columns;
}

bool RunFolder::wasBegun() const {
  const bool hasLock = isThere(path_ / Folder::lockName);
  return isThere(checkpointFile()) || isThere(summaryFile()) || (hasLock && isThere(experimentFile()));
}

void RunFolder::requireRun() const {
  if (!isThere(experimentFile()) || !wasBegun()) {
    const char* missing = isThere(experimentFile()) ? run_files::checkpoint : run_files::experiment;
    throw InputError(path_.string(), fmt::format("is not a run folder: it has no {}", missing));
  }
  // A damaged summary is no obstacle, since a resume rewrites it.
  if (isThere(summaryFile())) requireFormat(Json::parse(readFile(summaryFile()), nullptr, false), summaryFile());
}

bool RunFolder::holdsResults(int after) const {
  try {
    if (isThere(summaryFile()) && readSummary().iterations > after) return true;
    if (isThere(metricsFile())) {
      MetricsReader metrics(metricsFile());
      while (metrics.next(after + 1)) {
        if (metrics.iteration() > after) return true;
      }
    }
    // A model is written after its checkpoint, so one that stands alone is not that of a start.
    if (!isThere(checkpointFile())) return isThere(modelFile());
    return TensorFile::read(checkpointFile()).number("iteration") > after;
  } catch (const InputError&) {
    return true;  // What cannot be read may yet be of use to someone.
  }
}

TensorFile RunFolder::readModel() const {
  TensorFile model = TensorFile::read(modelFile());
  if (Mending::isStatedIn(model) || !isThere(eventsFile()) || !isThere(summaryFile())) return model;
  const Mending mending = readSummary().mending;
  if (mending.gates > 0) mending.storeIn(model);
  return model;
}

Mending RunFolder::mendingAt(int iteration) const {
  Mending mending;
  for (const RunEvent& event : readEvents()) {
    if (event.iteration == iteration && event.text.starts_with("mended with "))
      mending.gates = static_cast<int>(parseInteger(split(event.text, ' ').at(2)).value_or(0));
  }
  if (mending.gates == 0) return mending;
  MetricsReader metrics(metricsFile());
  while (metrics.iteration() < iteration && metrics.next(iteration)) continue;
  mending.unmendedScore = metrics.row().back();
  return mending;
}

std::string summaryText(const RunSummary& summary) {
  Json json{{"format", runFormat},
            {"status", statusName(summary.status)},
            {"iterations", summary.iterations},
            {"seconds", summary.seconds},
            {"device", summary.device},
            {"mended_gates", summary.mending.gates}};
  if (summary.mending.gates > 0) json["unmended_score"] = summary.mending.unmendedScore;
  if (summary.bestScore) {
    json["best_score"] = *summary.bestScore;
    json["best_iteration"] = summary.bestIteration;
    json["best_solved"] = summary.solved;
    json["best"] = summary.best;
  }
  if (!summary.error.empty()) json["error"] = summary.error;
  return dump(json, 2);
}

RunSummary RunFolder::readSummary() const {
  const bool alive = Folder::isLocked(path_);  // First: a trainer writes its last summary before it lets go.
  try {
    const Json json = Json::parse(readFile(summaryFile()));
    requireFormat(json, summaryFile());
    RunSummary summary{statusNamed(json.at("status"), summaryFile()),
                       json.at("iterations"),
                       json.at("seconds"),
                       json.at("device"),
                       std::nullopt,
                       json.value("best_iteration", 0),
                       json.value("best_solved", false),
                       json.value("error", ""),
                       json.value("best", std::map<std::string, double>())};
    if (json.contains("best_score")) summary.bestScore = json["best_score"].get<double>();
    summary.mending = json.contains("mended_gates") ? Mending{json["mended_gates"], json.value("unmended_score", 0.0)}
                                                    : mendingAt(summary.bestIteration);
    if (summary.status == RunStatus::Running && !alive) summary.status = RunStatus::Interrupted;
    return summary;
  } catch (const Json::exception& error) {
    throw InputError(summaryFile().string(), std::string("is damaged: ") + error.what());
  }
}

std::string eventsText(const std::vector<RunEvent>& events) {
  std::string text;
  for (const RunEvent& event : events) text += dump({{"iteration", event.iteration}, {"text", event.text}}, -1);
  return text;
}

std::vector<RunEvent> RunFolder::readEvents() const {
  std::vector<RunEvent> events;
  if (!isThere(eventsFile())) return events;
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

}  // namespace kiln
