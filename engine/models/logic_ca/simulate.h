#pragma once

#include "engine/compile/device.h"
#include "engine/models/logic_ca/rule.h"

namespace kiln::logic_ca {

/// The state of a rule some steps after a start. States are [batch, height, width, channels]. An asynchronous rule
/// draws its fire masks from the seed, the same ones for hard and soft.
Array simulateHard(const Rule& rule, const Array& start, int steps, uint32_t seed);
Array simulateSoft(Device& device, const Rule& rule, const Array& start, int steps, uint32_t seed);

}  // namespace kiln::logic_ca
