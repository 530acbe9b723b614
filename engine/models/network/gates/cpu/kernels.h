#pragma once

#include "engine/cpu/kernel.h"

namespace kiln::network {

/// With those that follow.
void addGateTreeKernels(CpuKernels& kernels);
void addWireBlendKernels(CpuKernels& kernels);

}  // namespace kiln::network
