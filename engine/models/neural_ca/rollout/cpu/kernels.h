#pragma once

#include "engine/cpu/kernel.h"

namespace kiln::neural_ca {

void addRolloutKernels(CpuKernels& kernels);

}  // namespace kiln::neural_ca
