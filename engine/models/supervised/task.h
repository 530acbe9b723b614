#pragma once

#include "engine/data/dataset.h"
#include "engine/models/supervised/model.h"
#include "engine/train/task.h"

namespace kiln::supervised {

/// Roughly the memory that training takes. It is found from sizes alone.
double trainingBytes(const Architecture& architecture, const data::Dataset& dataset, int batch);

/// With a stored model or checkpoint, the parameters come from it, and the data must be what it was trained on.
std::unique_ptr<Task> makeTask(Device device, const Architecture& architecture,
                               std::shared_ptr<const data::Dataset> dataset, const TrainSettings& train,
                               const TensorFile* stored = nullptr);

}  // namespace kiln::supervised
