#include "engine/train/trainer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "engine/base/log.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"

namespace kiln {
namespace {

constexpr int checkpointFormat = 1;
constexpr double progressSeconds = 0.25;

bool isFinite(const TensorFile& file) {
  return std::ranges::all_of(file.tensors, [](const auto& entry) {
    if (entry.second.dtype != "F32") return true;
    const Array values = entry.second.to(DType::F32);
    return std::ranges::all_of(values.floats(), [](float value) { return std::isfinite(value); });
  });
}

}  // namespace

Trainer::Trainer(std::unique_ptr<Task> task, const TrainSettings& settings, std::optional<Storage> storage,
                 const std::optional<Resumption>& resumption)
    : task_(std::move(task)),
      settings_(settings),
      storage_(std::move(storage)),
      columns_(metricColumns(task_->info())),
      watch_(task_->info().plateauLoss) {
  summary_.device = task_->info().device.name;
  if (resumption) {
    restore(resumption->checkpoint);
    if (resumption->forks) {
      summary_ = {.iterations = summary_.iterations,
                  .seconds = summary_.seconds,
                  .device = summary_.device,
                  .bestScore = {},
                  .error = {},
                  .best = {}};
      best_ = task_->model();
      watch_ = StallWatch(task_->info().plateauLoss, summary_.iterations);
      task_->forgetScores();
    }
    if (resumption->change) apply(*resumption->change);
  } else {
    best_ = task_->model();
    if (storage_) replaceFile(storage_->folder.metricsFile(), joined(columns_, ",") + "\n");
  }
  writeCheckpoint();
  endIfDone();
}

void Trainer::restore(const TensorFile& checkpoint) {
  constexpr int most = std::numeric_limits<int>::max();
  checkpoint.requireFormat("checkpoint_format", checkpointFormat);
  task_->loadState(checkpoint);
  summary_.iterations = checkpoint.integer("iteration", 0, most);
  summary_.seconds = checkpoint.number("seconds");
  summary_.bestIteration = checkpoint.integer("best_iteration", 0, most);
  if (summary_.bestIteration > 0) {
    summary_.bestScore = checkpoint.number("best_score");
    for (const std::string& column : task_->info().evaluationColumns) {
      if (checkpoint.metadata.contains("best_" + column)) summary_.best[column] = checkpoint.number("best_" + column);
    }
  }
  watch_.restore(checkpoint);
  summary_.solved = checkpoint.integer("best_solved", 0, 1) == 1;
  best_ = checkpoint.embedded("best.");
  if (!storage_) return;
  events_ = storage_->folder.readEvents();
  // Those after the checkpoint will happen again.
  if (std::erase_if(events_, [&](const RunEvent& event) { return event.iteration > summary_.iterations; }) > 0)
    storage_->folder.writeEvents(events_);
  log_.events = events_;
  log_.rows = storage_->folder.rewindMetrics(summary_.iterations, columns_);
}

void Trainer::guarded(const std::function<void()>& action) {
  if (summary_.status != RunStatus::Running) return;
  try {
    action();
  } catch (const std::exception& error) {
    summary_.status = RunStatus::Failed;
    summary_.error = messageOf(error);
    try {
      if (storage_) storage_->folder.writeSummary(summary_);
    } catch (const Error& second) {
      logging::warn(second.what());
    }
  }
  if (summary_.status != RunStatus::Running) storage_.reset();  // Unlocks the folder, so that it can be resumed.
}

std::optional<double> Trainer::advance() {
  guarded([this] { iterate(); });
  return summary_.status == RunStatus::Running ? std::optional(0.0) : std::nullopt;
}

void Trainer::iterate() {
  const Stopwatch stopwatch;
  const int iteration = summary_.iterations + 1;
  const std::span<const double> values = task_->step(iteration, settings_);
  summary_.iterations = iteration;
  ++modelVersion_;
  MetricRow row(columns_.size(), std::nan(""));
  std::ranges::copy(values, row.begin() + lossColumn);
  // A normalised gradient that has overflowed was not applied, so then only the loss counts.
  const bool diverged = !std::ranges::all_of(settings_.normaliseGradient ? values.first(1) : values,
                                             [](double value) { return std::isfinite(value); });
  if (!diverged) {
    watch_.noteLoss(iteration, values.front());
    if (iteration == 1 || iteration % settings_.checkEvery == 0 || iteration == settings_.iterations) {
      evaluate(row);
      rescueIfStuck();
    }
  }
  row[iterationColumn] = iteration;
  row[secondsColumn] = summary_.seconds += stopwatch.seconds();
  if (storage_) unwrittenRows_ += formatMetricRow(row);
  log_.rows.push_back(std::move(row));

  if (diverged) {
    summary_.error = fmt::format("the loss or its gradient stopped being a finite number at iteration {}", iteration);
    end(RunStatus::Diverged);
    return;
  }
  endIfDone();
  if (summary_.status != RunStatus::Running) return;
  if (sinceCheckpoint_.seconds() > settings_.checkpointSeconds)
    writeCheckpoint();
  else if (sinceProgress_.seconds() > progressSeconds)
    writeProgress(Durability::Cached);
}

void Trainer::evaluate(MetricRow& row) {
  constexpr int checksPerConfirmation = 8;  // Once the run has a solved model.
  const bool thorough = !summary_.solved || summary_.iterations == settings_.iterations ||
                        summary_.iterations / settings_.checkEvery % checksPerConfirmation == 0;
  const Evaluation evaluation = thorough ? task_->evaluate(summary_.iterations) : task_->glance(summary_.iterations);
  std::ranges::copy_backward(evaluation.values, row.end());
  watch_.noteScore(summary_.iterations, evaluation.score);
  consider(evaluation, [&] { return task_->model(); });
  if (summary_.solved) return;
  const std::optional<Improvement> better = task_->improve(evaluation, summary_.iterations);
  if (!better || (summary_.bestScore && better->evaluation.score >= *summary_.bestScore)) return;
  if (consider(better->evaluation, [&] { return better->model; })) note(better->note);
}

bool Trainer::consider(const Evaluation& evaluation, const std::function<TensorFile()>& model) {
  if (!std::isfinite(evaluation.score)) return false;
  if (summary_.bestScore &&
      std::pair(!evaluation.solved, evaluation.score) > std::pair(!summary_.solved, *summary_.bestScore))
    return false;
  TensorFile file = model();
  if (!isFinite(file)) return false;
  best_ = std::move(file);
  summary_.solved = evaluation.solved;
  summary_.bestScore = evaluation.score;
  summary_.bestIteration = summary_.iterations;
  summary_.best.clear();
  for (size_t i = 0; i < evaluation.values.size(); ++i) {
    if (std::isfinite(evaluation.values[i])) summary_.best[task_->info().evaluationColumns[i]] = evaluation.values[i];
  }
  return true;
}

void Trainer::rescueIfStuck() {
  if (summary_.solved) return;
  if (const auto alarm = watch_.alarm(summary_.iterations, settings_)) {
    task_->restart(summary_.iterations);
    note(*alarm + ": restarted");
  }
}

void Trainer::note(std::string text) {
  events_.push_back({summary_.iterations, std::move(text)});
  log_.events.push_back(events_.back());
  if (storage_) storage_->folder.writeEvents(events_);
}

void Trainer::endIfDone() {
  if (summary_.iterations >= settings_.iterations || (summary_.solved && settings_.stopWhenSolved)) {
    end(summary_.solved ? RunStatus::Solved : RunStatus::Finished);
    storage_.reset();
  }
}

void Trainer::end(RunStatus status) {
  summary_.status = status;
  writeCheckpoint();
  if (status == RunStatus::Interrupted) return;
  // What watchers see from now on is the model that the run delivers.
  task_->loadModel(best_);
  showingBest_ = true;
  ++modelVersion_;
}

void Trainer::writeProgress(Durability durability) {
  sinceProgress_.restart();
  if (!storage_) return;
  appendToFile(storage_->folder.metricsFile(), std::exchange(unwrittenRows_, {}), durability);
  storage_->folder.writeSummary(summary_);
}

// The metrics reach the disk before the checkpoint that counts on them, and the summary comes last.
void Trainer::writeCheckpoint() {
  sinceCheckpoint_.restart();
  if (!storage_) return;
  const RunFolder& folder = storage_->folder;
  appendToFile(folder.metricsFile(), std::exchange(unwrittenRows_, {}), Durability::Synced);
  best_.write(folder.modelFile());
  if (TensorFile checkpoint = task_->state(); summary_.status != RunStatus::Diverged && isFinite(checkpoint)) {
    checkpoint.embed("best.", best_);
    checkpoint.metadata.insert({{"checkpoint_format", std::to_string(checkpointFormat)},
                                {"iteration", std::to_string(summary_.iterations)},
                                {"seconds", fmt::format("{}", summary_.seconds)},
                                {"best_iteration", std::to_string(summary_.bestIteration)},
                                {"best_score", fmt::format("{}", summary_.bestScore.value_or(0))},
                                {"best_solved", summary_.solved ? "1" : "0"}});
    for (const auto& [column, value] : summary_.best) checkpoint.metadata["best_" + column] = fmt::format("{}", value);
    watch_.save(checkpoint);
    checkpoint.write(folder.checkpointFile());
  }
  folder.writeSummary(summary_);
}

void Trainer::save() {
  guarded([this] { writeCheckpoint(); });
}

void Trainer::interrupt() {
  guarded([this] { end(RunStatus::Interrupted); });
}

void Trainer::apply(const Reconfiguration& change) {
  settings_ = change.settings;
  if (storage_) replaceFile(storage_->folder.experimentFile(), change.experimentText);
  note(change.description);
}

void Trainer::reconfigure(const Reconfiguration& change) {
  guarded([&] {
    // The checkpoint comes first, so that a resume never applies the change to earlier iterations.
    writeCheckpoint();
    apply(change);
    endIfDone();
  });
}

}  // namespace kiln
