#pragma once

#include <optional>

#include "engine/cpu/kernel.h"
#include "engine/tensor/matmul.h"

namespace kiln::cpu {

/// The kernel of a product that has one long side and two short ones, as a layer has on many cases; otherwise nothing.
/// BLAS would spend a third of its time copying the long matrices, which this reads where they lie.
std::optional<CpuKernel> lowerThinMatmul(const Matmul& op, CpuContext& context);

}  // namespace kiln::cpu
