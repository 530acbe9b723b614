#pragma once

#include "engine/models/neural_ca/model/rule.h"
#include "engine/models/neural_ca/training/pool.h"
#include "engine/train/probes.h"

namespace kiln::neural_ca {

/// The hidden channels at the trained step and, with a pool, some of its states.
std::shared_ptr<const SheetProbe> probeSheets(const Rule& rule, const automata::Goal& goal, const Pool* pool,
                                              Device& device, uint32_t seed);

}  // namespace kiln::neural_ca
