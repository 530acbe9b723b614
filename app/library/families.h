#pragma once

#include "app/library/devices.h"

namespace kiln {

/// Adds the ops that belong to one family each.
void addFamilyKernels(Kernels& kernels);

}  // namespace kiln
