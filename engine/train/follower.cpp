#include "engine/train/follower.h"

#include <sys/stat.h>

#include <limits>

namespace kiln {

Follower::Follower(std::unique_ptr<Task> task, RunFolder folder)
    : task_(std::move(task)),
      folder_(std::move(folder)),
      columns_(metricColumns(task_->info())),
      summary_(folder_.readSummary()) {
  readModel();
}

bool Follower::readMetrics(int complete) {
  // A resume rewinds the history by putting a new file in its place.
  struct stat now{};
  if (stat(folder_.metricsFile().c_str(), &now) != 0 || !metrics_ || now.st_ino != metricsInode_) {
    log_ = {.restarted = metrics_.has_value(), .rows = {}, .events = {}};
    eventsRead_ = 0;
    metricsInode_ = now.st_ino;
    metrics_.emplace(folder_.metricsFile());
    metrics_->requireColumns(columns_);
  }
  constexpr int rowsAtOnce = 50000;
  for (int rows = 0; rows < rowsAtOnce; ++rows) {
    if (!metrics_->next(complete)) return false;
    log_.rows.push_back(metrics_->row());
  }
  return true;
}

void Follower::show(ModelChoice choice) {
  chosen_ = choice;
  readModel();
}

void Follower::showKept(int iteration) {
  const Path file = folder_.path() / run_files::kept(iteration);
  if (!isThere(file) || (shown_.choice == ModelChoice::Kept && shown_.iteration == iteration)) return;
  task_->loadModel(TensorFile::read(file));
  chosen_ = ModelChoice::Kept;
  shown_ = {ModelChoice::Kept, iteration};
  ++modelVersion_;
}

/// A checkpoint holds both models and says what they are, so it is preferred while a trainer replaces the files.
void Follower::readModel() {
  if (chosen_ == ModelChoice::Kept) return;
  const bool live = summary_.status == RunStatus::Running;
  const bool hasCheckpoint = isThere(folder_.checkpointFile());
  const ModelChoice usual = live ? ModelChoice::Latest : ModelChoice::Best;
  const ModelChoice choice = hasCheckpoint ? chosen_.value_or(usual) : ModelChoice::Best;
  const bool fromCheckpoint = hasCheckpoint && (live || choice == ModelChoice::Latest || !isThere(folder_.modelFile()));
  std::error_code missing;
  const auto time =
      std::filesystem::last_write_time(fromCheckpoint ? folder_.checkpointFile() : folder_.modelFile(), missing);
  if (!missing && modelVersion_ > 0 && time == modelTime_ && choice == shown_.choice) return;

  TensorFile model = fromCheckpoint ? TensorFile::read(folder_.checkpointFile()) : folder_.readModel();
  int iteration = summary_.bestIteration;
  if (fromCheckpoint) {
    const bool best = choice == ModelChoice::Best;
    iteration = model.integer(best ? "best_iteration" : "iteration", 0, std::numeric_limits<int>::max());
    if (best) model = model.embedded("best.");
  }
  task_->loadModel(model);
  shown_ = {choice, iteration, Mending::of(model)};
  modelTime_ = time;
  ++modelVersion_;
}

std::optional<double> Follower::advance() {
  // The summary is written last, so once it is read the other files are at least as new.
  const RunSummary summary = folder_.readSummary();
  if (readMetrics(summary.iterations)) return 0;
  summary_ = summary;
  const std::vector<RunEvent> events = folder_.readEvents();
  for (; eventsRead_ < events.size(); ++eventsRead_) log_.events.push_back(events[eventsRead_]);
  readModel();
  return summary_.status == RunStatus::Running ? 0.2 : 1;  // An ended run may yet be resumed.
}

}  // namespace kiln
