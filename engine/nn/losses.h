#pragma once

#include "engine/tensor/ops.h"

namespace kiln {

enum class Reduction : uint8_t { Mean, Sum, None };

/// The shapes must be equal: broadcasting here is nearly always a mistake.
Tensor squaredError(const Tensor& prediction, const Tensor& target, Reduction reduction = Reduction::Mean);

/// Classes are on the last axis of the logits. The target is either integer labels without that axis, or
/// probabilities with it.
Tensor crossEntropy(const Tensor& logits, const Tensor& target, Reduction reduction = Reduction::Mean);

}  // namespace kiln
