#pragma once

#include "engine/gates/gate_probes.h"
#include "engine/models/logic_lanes/training/trained_stack.h"

namespace kiln::logic_lanes {

/// For the gradients of the state's stack and of the picture's.
Program compileGradientProbe(Device& device, const std::array<TrainedStack::Gradient, 2>& gradients);
std::shared_ptr<const GradientProbe> readGradientProbe(const Program& program, const GateGraph& graph,
                                                       const Front& front);

}  // namespace kiln::logic_lanes
