#pragma once

#include "engine/models/neural_ca/model/settings.h"
#include "engine/train/task.h"

namespace kiln::neural_ca {

struct TaskSetup {
  std::shared_ptr<const automata::Goal> goal;
  ModelSettings model;
  TrainSettings train;
  /// In place of seeds, for a benchmark: [batch, height, width, channels].
  std::optional<Array> starts{};
};

std::unique_ptr<Task> makeTask(Device device, TaskSetup setup, const TensorFile* stored);

/// At most: the CPU leaves the memory for dead cells untouched.
double trainingBytes(const ModelSettings& model, const automata::Goal& goal, int batch);

}  // namespace kiln::neural_ca
