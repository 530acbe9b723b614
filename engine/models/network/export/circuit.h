#pragma once

#include "engine/export/circuit.h"
#include "engine/models/network/settings.h"
#include "engine/models/supervised/model.h"

namespace kiln::network {

/// The model must be made of gates alone.
Circuit circuitOf(const supervised::Model& model, Device& device, const Effort& effort);

}  // namespace kiln::network
