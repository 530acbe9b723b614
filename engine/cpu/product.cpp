#include "engine/cpu/product.h"

#include "engine/base/numbers.h"
#include "engine/cpu/prefetch.h"
#include "engine/cpu/vectorise.h"

namespace kiln::cpu {
namespace {

using Four = float __attribute__((vector_size(16), may_alias, aligned(4)));
using Eight = float __attribute__((vector_size(32), may_alias, aligned(4)));
using Sixteen = float __attribute__((vector_size(64), may_alias, aligned(4)));

/// The shape of the tiles whose sums stay in registers.
template <int Lanes, int Vectors, int Rows>
struct Tiling {
  static constexpr int lanes = Lanes;
  static constexpr int vectors = Vectors;
  static constexpr int rows = Rows;
  static constexpr int columns = Lanes * Vectors;
};

template <int Lanes>
struct VectorOf;
template <>
struct VectorOf<4> {
  using Type = Four;
};
template <>
struct VectorOf<8> {
  using Type = Eight;
};
template <>
struct VectorOf<16> {
  using Type = Sixteen;
};

/// Spreads the fetching of a product's upcoming memory over its innermost loop. In bursts, it would stall the
/// arithmetic.
class Fetcher {
 public:
  explicit Fetcher(const Product& product) {
    for (size_t i = 0; i < next_.size(); ++i) next_[i] = reinterpret_cast<uintptr_t>(product.upcoming[i].data());
  }

  void paceFor(const Product& product, int sumsOfATile) {
    const int64_t work = int64_t{product.rows} * product.columns * product.depth;
    for (size_t i = 0; i < next_.size(); ++i)
      pace_[i] = ceilDiv(static_cast<int64_t>(product.upcoming[i].size_bytes()) * sumsOfATile, work);
  }

  void step() {
    for (size_t i = 0; i < next_.size(); ++i) {
      prefetch(reinterpret_cast<const void*>(next_[i]));
      next_[i] += pace_[i];
    }
  }

 private:
  std::array<uintptr_t, 2> next_{};
  std::array<int64_t, 2> pace_{};
};

struct NoFetcher {
  void paceFor(const Product& /*product*/, int /*sumsOfATile*/) {}
  void step() {}
};

template <class Width, int Rows, Product::Kind Kind>
void multiplyTile(const Product& product, int firstRow, int firstColumn, auto& fetcher) {
  using Vector = typename VectorOf<Width::lanes>::Type;
  using enum Product::Kind;
  const int64_t rowStep = Kind == Added ? 1 : product.left.stride;
  const int64_t depthStep = Kind == Added ? product.left.stride : 1;
  const int64_t rightStride = product.right.stride;
  const int64_t resultStride = product.result.stride;
  const float* left = product.left.values + firstRow * rowStep;
  const float* right = product.right.values + firstColumn;
  float* const result = product.result.values + firstRow * resultStride + firstColumn;

  Vector sums[Rows * Width::vectors];
#pragma GCC unroll 24
  for (int at = 0; at < Rows * Width::vectors; ++at) {
    sums[at] =
        product.biases ? reinterpret_cast<const Vector*>(product.biases + firstColumn)[at % Width::vectors] : Vector{};
  }
#pragma GCC unroll 2
  for (int remaining = product.depth; remaining > 0; --remaining) {
#pragma GCC unroll 24
    for (int at = 0; at < Rows * Width::vectors; ++at)
      sums[at] += left[at / Width::vectors * rowStep] * reinterpret_cast<const Vector*>(right)[at % Width::vectors];
    left += depthStep;
    right += rightStride;
    fetcher.step();
  }
#pragma GCC unroll 24
  for (int at = 0; at < Rows * Width::vectors; ++at) {
    Vector& stored = reinterpret_cast<Vector*>(result + at / Width::vectors * resultStride)[at % Width::vectors];
    if constexpr (Kind == Plain) stored = sums[at];
    if constexpr (Kind == Relu) stored = sums[at] > 0 ? sums[at] : Vector{};
    if constexpr (Kind == PastRelu) stored = stored > 0 ? sums[at] : Vector{};
    if constexpr (Kind == Added) stored += sums[at];
  }
}

/// Takes as many whole tiles as fit from `column` on, and returns the column after them.
template <class Width, Product::Kind Kind>
int multiplyTiles(const Product& product, int column, auto& fetcher) {
  if (column + Width::columns <= product.columns) fetcher.paceFor(product, Width::rows * Width::columns);
  for (; column + Width::columns <= product.columns; column += Width::columns) {
    int row = 0;
    // Eight rows go as two fours, since single rows are slow.
    for (; row + Width::rows <= product.rows && product.rows - row != 8; row += Width::rows)
      multiplyTile<Width, Width::rows, Kind>(product, row, column, fetcher);
    for (; row + 4 <= product.rows; row += 4) multiplyTile<Width, 4, Kind>(product, row, column, fetcher);
    for (; row < product.rows; ++row) multiplyTile<Width, 1, Kind>(product, row, column, fetcher);
  }
  return column;
}

template <int Lanes, Product::Kind Kind>
void multiplyColumns(const Product& product, auto fetcher) {
  int column = 0;
  if constexpr (Lanes == 16) column = multiplyTiles<Tiling<Lanes, 4, 6>, Kind>(product, column, fetcher);
  column = multiplyTiles<Tiling<Lanes, 2, 6>, Kind>(product, column, fetcher);
  if constexpr (Lanes == 16) multiplyTiles<Tiling<Lanes, 1, 12>, Kind>(product, column, fetcher);
}

template <int Lanes>
void sumRows(const Product& product) {
  using Vector = typename VectorOf<Lanes>::Type;
  auto* const sums = reinterpret_cast<Vector*>(product.result.values);
  for (int row = 0; row < product.depth; ++row) {
    const auto* const values = reinterpret_cast<const Vector*>(product.right.values + row * product.right.stride);
    for (int at = 0, count = product.columns / Lanes; at < count; ++at) sums[at] += values[at];
  }
}

template <int Lanes>
void multiply(const Product& product) {
  using enum Product::Kind;
  if (!product.upcoming[0].empty()) {
    if (product.kind == Plain) return multiplyColumns<Lanes, Plain>(product, Fetcher(product));
    if (product.kind == Added) return multiplyColumns<Lanes, Added>(product, Fetcher(product));
  }
  if (product.kind == Plain) multiplyColumns<Lanes, Plain>(product, NoFetcher());
  if (product.kind == Relu) multiplyColumns<Lanes, Relu>(product, NoFetcher());
  if (product.kind == PastRelu) multiplyColumns<Lanes, PastRelu>(product, NoFetcher());
  if (product.kind == Added) multiplyColumns<Lanes, Added>(product, NoFetcher());
  if (product.kind == SumOfRows) sumRows<Lanes>(product);
}

}  // namespace

Multiply multiplier() {
#ifdef __x86_64__
  if (vectorWidth() == VectorWidth::Avx512) return &Builds<multiply<16>>::avx512;
  if (vectorWidth() == VectorWidth::Avx2) return &Builds<multiply<8>>::avx2;
#endif
  return &Builds<multiply<4>>::baseline;
}

}  // namespace kiln::cpu
