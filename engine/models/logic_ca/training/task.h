#pragma once

#include "engine/automata/goal.h"
#include "engine/compile/device.h"
#include "engine/models/logic_ca/model/settings.h"
#include "engine/train/task.h"

namespace kiln::logic_ca {

/// The settings must have passed `check`. With a stored model or checkpoint, the wiring and logits come from it.
std::unique_ptr<Task> makeTask(Device device, std::shared_ptr<const automata::Goal> goal, const ModelSettings& model,
                               const TrainSettings& train, const TensorFile* stored = nullptr);

}  // namespace kiln::logic_ca
