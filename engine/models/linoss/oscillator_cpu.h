#pragma once

#include "engine/cpu/kernel.h"

namespace kiln::linoss {

void addOscillatorKernels(CpuKernels& kernels);

}  // namespace kiln::linoss
