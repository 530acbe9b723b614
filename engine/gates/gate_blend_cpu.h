#pragma once

#include "engine/cpu/kernel.h"

namespace kiln {

void addGateBlendKernels(CpuKernels& kernels);

}  // namespace kiln
