#pragma once

#include "engine/cpu/kernel.h"

namespace kiln::logic_lanes {

void addSweepKernels(CpuKernels& kernels);

}  // namespace kiln::logic_lanes
