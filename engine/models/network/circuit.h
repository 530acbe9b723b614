#pragma once

#include "engine/export/circuit.h"
#include "engine/models/network/settings.h"
#include "engine/models/supervised/model.h"

namespace kiln::network {

/// Whether such a network is made of gates alone.
bool isCircuit(const Settings& settings);

/// The model must be one.
Circuit circuitOf(const supervised::Model& model, Device& device, const Effort& effort);

}  // namespace kiln::network
