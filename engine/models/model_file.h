#pragma once

#include "engine/io/safetensors.h"

namespace kiln {

/// A model file, a run folder's best model, or a circuit that Logicars saved as JSON. Throws InputError.
TensorFile readModel(const Path& path);

}  // namespace kiln
