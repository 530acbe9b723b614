#include "engine/models/neural_ca/rollout/cpu/product.h"

#include "engine/cpu/vectorise.h"

namespace kiln::neural_ca {
namespace {

using Eight = float __attribute__((vector_size(32), may_alias, aligned(4)));
using Sixteen = float __attribute__((vector_size(64), may_alias, aligned(4)));

struct Narrow {
  using Vector = Eight;
  static constexpr int vectors = 2;
  static constexpr int rows = 6;
};

struct Wide {
  using Vector = Sixteen;
  static constexpr int vectors = 1;
  static constexpr int rows = 12;
};

/// Some rows of sixteen columns, which stay in registers.
template <class Width, int Rows, Product::Kind Kind>
void multiplyTile(const Product& product, int firstRow, int firstColumn) {
  using Vector = typename Width::Vector;
  using enum Product::Kind;
  const int64_t rowStep = Kind == Added ? 1 : product.left.stride;
  const int64_t depthStep = Kind == Added ? product.left.stride : 1;
  const int64_t rightStride = product.right.stride;
  const int64_t resultStride = product.result.stride;
  const float* left = product.left.values + firstRow * rowStep;
  const float* right = product.right.values + firstColumn;
  float* const result = product.result.values + firstRow * resultStride + firstColumn;

  Vector sums[Rows * Width::vectors];
#pragma GCC unroll 12
  for (int at = 0; at < Rows * Width::vectors; ++at) {
    sums[at] =
        product.biases ? reinterpret_cast<const Vector*>(product.biases + firstColumn)[at % Width::vectors] : Vector{};
  }
#pragma GCC unroll 2
  for (int remaining = product.depth; remaining > 0; --remaining) {
#pragma GCC unroll 12
    for (int at = 0; at < Rows * Width::vectors; ++at)
      sums[at] += left[at / Width::vectors * rowStep] * reinterpret_cast<const Vector*>(right)[at % Width::vectors];
    left += depthStep;
    right += rightStride;
  }
#pragma GCC unroll 12
  for (int at = 0; at < Rows * Width::vectors; ++at) {
    Vector& stored = reinterpret_cast<Vector*>(result + at / Width::vectors * resultStride)[at % Width::vectors];
    if constexpr (Kind == Plain) stored = sums[at];
    if constexpr (Kind == Relu) stored = sums[at] > 0 ? sums[at] : Vector{};
    if constexpr (Kind == PastRelu) stored = stored > 0 ? sums[at] : Vector{};
    if constexpr (Kind == Added) stored += sums[at];
  }
}

template <class Width, Product::Kind Kind>
void multiplyTiles(const Product& product) {
  const int inTwelves = product.rows / 12 * 12;
  for (int column = 0; column < product.columns; column += 16) {
    for (int row = 0; row < inTwelves; row += Width::rows) multiplyTile<Width, Width::rows, Kind>(product, row, column);
    for (int row = inTwelves; row < product.rows; row += 4) multiplyTile<Width, 4, Kind>(product, row, column);
  }
}

template <class Width>
void sumRows(const Product& product) {
  using Vector = typename Width::Vector;
  auto* const sums = reinterpret_cast<Vector*>(product.result.values);
  for (int row = 0; row < product.depth; ++row) {
    const auto* const values = reinterpret_cast<const Vector*>(product.right.values + row * product.right.stride);
    for (int at = 0, count = product.columns / 16 * Width::vectors; at < count; ++at) sums[at] += values[at];
  }
}

template <class Width>
void multiply(const Product& product) {
  using enum Product::Kind;
  if (product.kind == Plain) multiplyTiles<Width, Plain>(product);
  if (product.kind == Relu) multiplyTiles<Width, Relu>(product);
  if (product.kind == PastRelu) multiplyTiles<Width, PastRelu>(product);
  if (product.kind == Added) multiplyTiles<Width, Added>(product);
  if (product.kind == SumOfRows) sumRows<Width>(product);
}

}  // namespace

Multiply multiplier() {
  return cpu::vectorWidth() == cpu::VectorWidth::Avx512 ? cpu::vectorised<multiply<Wide>>()
                                                        : cpu::vectorised<multiply<Narrow>>();
}

}  // namespace kiln::neural_ca
