#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace kiln::cpu {

/// A product of small matrices in the cache, with what follows it. Columns come in sixteens.
struct Product {
  enum class Kind : uint8_t {
    Plain,     ///< result = left × right, plus any biases
    Relu,      ///< The same, but not below 0.
    PastRelu,  ///< result = left × right where the result was above 0, and otherwise 0
    Added,     ///< result += leftᵀ × right
    SumOfRows  ///< The result's one row gains all rows of `right`.
  };

  /// Row by row, with this many floats from one row to the next.
  template <class T>
  struct Matrix {
    T* values;
    int64_t stride;
  };

  Kind kind;
  Matrix<float> result;
  Matrix<const float> left;
  Matrix<const float> right;
  int rows;
  int depth;
  int columns;
  const float* biases = nullptr;
  /// Memory that the next product needs. A `Plain` or `Added` one fetches it bit by bit as it works.
  std::array<std::span<const float>, 2> upcoming{};
};

using Multiply = void (*)(const Product&);

/// The build for this processor.
Multiply multiplier();

}  // namespace kiln::cpu
