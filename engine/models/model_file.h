#pragma once

#include "engine/io/safetensors.h"
#include "engine/models/family.h"

namespace kiln {

/// A model file, a run folder's best model, or a circuit that Logicars saved as JSON. Throws InputError.
TensorFile readModel(const Path& path);

// Each of these asks the model's family.

std::shared_ptr<const automata::Automaton> automatonIn(const TensorFile& model);
/// With `neededOnly`, channels that can never affect a scored one become 0.
Circuit circuitIn(const TensorFile& model, Device& device, bool neededOnly, const Effort& effort = {});
/// Throws InputError, naming the formats that the model has, if it lacks this one.
Exported exportModel(const TensorFile& model, Device& device, const ExportRequest& request);
/// The same for a file of this name.
Exported exportModel(const TensorFile& model, Device& device, ModelFormat format, bool neededOnly, const Path& file,
                     const Effort& effort = {});

}  // namespace kiln
