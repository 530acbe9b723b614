#pragma once

#include "engine/models/family.h"

namespace kiln::network {

/// The published logic networks for MNIST, on random pictures.
std::vector<Benchmark> pictureBenchmarks();

}  // namespace kiln::network
