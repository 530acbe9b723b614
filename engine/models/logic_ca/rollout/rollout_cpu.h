#pragma once

#include "engine/cpu/kernel.h"

namespace kiln::logic_ca {

void addRolloutKernels(CpuKernels& kernels);

}  // namespace kiln::logic_ca
