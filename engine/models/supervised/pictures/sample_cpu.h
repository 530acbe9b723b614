#pragma once

#include "engine/cpu/kernel.h"

namespace kiln::supervised {

void addPictureKernels(CpuKernels& kernels);

}  // namespace kiln::supervised
