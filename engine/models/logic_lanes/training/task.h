#pragma once

#include "engine/models/logic_lanes/model/settings.h"
#include "engine/train/task.h"

namespace kiln::logic_lanes {

/// Roughly the memory that a step takes on a GPU, which keeps every gate's value and gradient at every cell.
double trainingBytes(const ModelSettings& model, const automata::Goal& goal);

std::unique_ptr<Task> makeTask(Device device, std::shared_ptr<const automata::Goal> goal, const ModelSettings& model,
                               const TrainSettings& train, const TensorFile* stored);

}  // namespace kiln::logic_lanes
