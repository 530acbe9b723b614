#include "engine/train/follower.h"

#include <fstream>
#include <limits>

#include "engine/base/text.h"

namespace kiln {

Follower::Follower(std::unique_ptr<Task> task, RunFolder folder)
    : task_(std::move(task)),
      folder_(std::move(folder)),
      columns_(metricColumns(task_->info())),
      summary_(folder_.readSummary()) {
  readModel();
}

bool Follower::readMetrics() {
  std::ifstream file(folder_.metricsFile(), std::ios::binary);
  if (!file) throw InputError(folder_.metricsFile().string(), "cannot be read");
  std::string line;
  if (metricsRead_ > 0) {
    // A resume rewinds the file, and then the last line read is no longer where it was.
    file.seekg(metricsRead_ - std::ssize(lastLine_) - 1);
    if (!std::getline(file, line) || line != lastLine_) {
      log_ = {.restarted = true, .rows = {}, .events = {}};
      metricsRead_ = 0;
      eventsRead_ = 0;
      return true;
    }
  }
  constexpr int rowsAtOnce = 50000;
  for (int rows = 0; rows < rowsAtOnce; ++rows) {
    if (!std::getline(file, line) || file.eof()) return false;  // A line without its end is still being written.
    if (metricsRead_ > 0) {
      auto row = parseMetricRow(line, columns_.size());
      if (!row) throw InputError(folder_.metricsFile().string(), "has a damaged row: " + line.substr(0, 80));
      log_.rows.push_back(std::move(*row));
    } else if (trimmed(line) != joined(columns_, ",")) {
      throw InputError(folder_.metricsFile().string(), "does not have the columns " + joined(columns_, ","));
    }
    metricsRead_ += std::ssize(line) + 1;
    lastLine_ = line;
  }
  return true;
}

/// A live run shows its latest checkpoint, and an ended one its best model.
void Follower::readModel() {
  const bool live = summary_.status == RunStatus::Running || summary_.status == RunStatus::Interrupted;
  const Path path = live ? folder_.checkpointFile() : folder_.modelFile();
  std::error_code missing;
  const auto time = std::filesystem::last_write_time(path, missing);
  if (!missing && modelVersion_ > 0 && time == modelTime_) return;
  const TensorFile file = TensorFile::read(path);
  task_->loadModel(file);
  modelIteration_ = live ? file.integer("iteration", 0, std::numeric_limits<int>::max()) : summary_.bestIteration;
  modelTime_ = time;
  ++modelVersion_;
}

std::optional<double> Follower::advance() {
  // The summary is written last, so once it is read the other files are at least as new.
  const RunSummary summary = folder_.readSummary();
  if (readMetrics()) return 0;
  summary_ = summary;
  const std::vector<RunEvent> events = folder_.readEvents();
  for (; eventsRead_ < events.size(); ++eventsRead_) log_.events.push_back(events[eventsRead_]);
  readModel();
  return summary_.status == RunStatus::Running ? 0.2 : 1;  // An ended run may yet be resumed.
}

}  // namespace kiln
