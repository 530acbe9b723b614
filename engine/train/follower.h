#pragma once

#include <utility>

#include "engine/train/metrics_reader.h"
#include "engine/train/run_folder.h"

namespace kiln {

/// Shows a run folder without writing to it, and keeps up with a trainer elsewhere that does.
class Follower final : public Run {
 public:
  /// The task must have the structure of the folder's model.
  Follower(std::unique_ptr<Task> task, RunFolder folder);

  [[nodiscard]] Task& task() override { return *task_; }
  [[nodiscard]] const std::vector<std::string>& columns() const override { return columns_; }
  [[nodiscard]] const RunSummary& summary() const override { return summary_; }
  [[nodiscard]] int64_t modelVersion() const override { return modelVersion_; }
  [[nodiscard]] ModelName shownModel() const override { return shown_; }
  [[nodiscard]] Path folder() const override { return folder_.path(); }

  std::optional<double> advance() override;
  RunLog takeLog() override { return std::exchange(log_, {}); }

  void show(ModelChoice choice) override;
  void showKept(int iteration) override;

 private:
  /// Returns whether more is waiting.
  bool readMetrics(int complete);
  void readModel();

  std::unique_ptr<Task> task_;
  RunFolder folder_;
  std::vector<std::string> columns_;
  RunSummary summary_;
  RunLog log_;
  std::optional<MetricsReader> metrics_;
  uint64_t metricsInode_ = 0;
  size_t eventsRead_ = 0;
  std::filesystem::file_time_type modelTime_;
  int64_t modelVersion_ = 0;
  std::optional<ModelChoice> chosen_;
  ModelName shown_;
};

}  // namespace kiln
