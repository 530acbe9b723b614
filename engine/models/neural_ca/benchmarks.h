#pragma once

#include "engine/models/family.h"

namespace kiln::neural_ca {

/// One step of the published shape: a batch of 8 through 80 steps of a 72×72 grid, with Adam.
std::vector<Benchmark> benchmarks();

}  // namespace kiln::neural_ca
