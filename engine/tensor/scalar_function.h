#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "engine/tensor/tensor.h"

namespace kiln {

inline constexpr int maxArity = 3;

/// Where a derivative is taken: y = f(a, b, c), and g is the gradient with respect to y.
struct DerivativeAt {
  Tensor a, b, c, y, g;
};

using Derivative = Gradients (*)(const DerivativeAt&);

/// A row of the table in scalar_table.h, with its types erased.
struct ScalarFunction {
  std::string_view name;
  std::vector<DType> parameters;
  DType result;
  std::string_view glsl;  ///< An expression in a, b and c.
  Derivative derivative;  ///< Null where no gradient flows.
  /// Evaluates the function once, on the bit patterns of its arguments.
  uint32_t (*evaluate)(const std::array<uint32_t, maxArity>& arguments);
};

std::span<const ScalarFunction> scalarFunctions();

/// Applies the named function elementwise, broadcasting the arguments and turning integers into floats where
/// the table has no row for them.
Tensor callScalar(std::string_view name, std::vector<Tensor> arguments);

}  // namespace kiln
