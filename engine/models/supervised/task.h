#pragma once

#include "engine/data/dataset.h"
#include "engine/models/supervised/model.h"
#include "engine/train/task.h"

namespace kiln::supervised {

/// With a stored model or checkpoint, the parameters come from it, and the data must be what it was trained on.
std::unique_ptr<Task> makeTask(Device device, const Architecture& architecture, data::Dataset dataset,
                               const TrainSettings& train, const TensorFile* stored = nullptr);

}  // namespace kiln::supervised
