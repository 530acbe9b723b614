#pragma once

#include "engine/compile/device.h"
#include "engine/gates/gate_probes.h"
#include "engine/models/network/net.h"
#include "engine/models/supervised/probes.h"

namespace kiln::network {

/// The logic layers as the update circuit of a rule without perception, which is how gates are inspected.
logic_ca::Rule gatesOf(const Net& net, Device& device);
std::shared_ptr<const logic_ca::GradientProbe> gateGradients(const supervised::WeightProbe& weights);

}  // namespace kiln::network
