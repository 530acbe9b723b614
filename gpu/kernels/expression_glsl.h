#pragma once

#include "engine/tensor/expression.h"
#include "gpu/kernel.h"

namespace kiln::gpu {

/// GLSL for `struct Results { r0, r1, ... }` and `Results evaluate(uint index)`, with the helpers of scalar.glsl.
std::string expressionGlsl(const Expression& expression);

/// The bindings that such code reads: the step's inputs.
std::vector<Dispatch::Binding> operandBindings(const VulkanContext& context);

}  // namespace kiln::gpu
