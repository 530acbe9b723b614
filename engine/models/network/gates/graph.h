#pragma once

#include "engine/gates/gate_graph.h"
#include "engine/models/network/net.h"

namespace kiln::network {

/// A tree's gates count once, wherever it slides.
GateGraph gateGraphOf(const Net& net, Device& device);

}  // namespace kiln::network
