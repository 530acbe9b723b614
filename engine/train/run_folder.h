#pragma once

#include "engine/train/run.h"

namespace kiln {

/// The names of a run's own files; docs/files.md describes them.
namespace run_files {
inline constexpr const char* experiment = "experiment.toml";
inline constexpr const char* inputs = "inputs.json";
inline constexpr const char* parent = "parent.json";
inline constexpr const char* metrics = "metrics.csv";
inline constexpr const char* events = "events.jsonl";
inline constexpr const char* summary = "summary.json";
inline constexpr const char* model = "model.safetensors";
inline constexpr const char* checkpoint = "checkpoint.safetensors";

/// The model that was kept after an iteration.
std::string kept(int iteration);

/// Whether a name is one of those, or that of an input's copy.
bool includes(const std::string& name);
}  // namespace run_files

/// Reads the files of one run, also while a trainer writes them. `RunWriter` does the writing.
class RunFolder {
 public:
  explicit RunFolder(Path path) : path_(std::move(path)) {}

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] Path experimentFile() const { return path_ / run_files::experiment; }
  [[nodiscard]] Path metricsFile() const { return path_ / run_files::metrics; }
  [[nodiscard]] Path eventsFile() const { return path_ / run_files::events; }
  [[nodiscard]] Path summaryFile() const { return path_ / run_files::summary; }
  [[nodiscard]] Path modelFile() const { return path_ / run_files::model; }
  [[nodiscard]] Path checkpointFile() const { return path_ / run_files::checkpoint; }

  /// Whether a trainer has ever written here.
  [[nodiscard]] bool wasBegun() const;
  /// Throws InputError unless the folder holds a run.
  void requireRun() const;
  /// Whether starting anew would lose anything: a history past an iteration, a model, or a trained checkpoint.
  [[nodiscard]] bool holdsResults(int after = 0) const;

  /// A run that says it is running, but whose trainer has died, reads as interrupted.
  [[nodiscard]] RunSummary readSummary() const;
  [[nodiscard]] std::vector<RunEvent> readEvents() const;
  /// The iterations whose models were kept, rising.
  [[nodiscard]] std::vector<int> keptIterations() const;
  /// The best model.
  [[nodiscard]] TensorFile readModel() const;
  /// How the model of an iteration was mended, by the events, which is all that the first release said of it.
  [[nodiscard]] Mending mendingAt(int iteration) const;

 private:
  Path path_;
};

std::string summaryText(const RunSummary& summary);
std::string eventsText(const std::vector<RunEvent>& events);

/// The first line of metrics.csv.
std::vector<std::string> metricColumns(const TaskInfo& task);

}  // namespace kiln
