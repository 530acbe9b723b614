#include "engine/tensor/matmul.h"

// Eigen has no run-time dispatch of its own; OpenBLAS behind it picks the kernel for this processor.
#define EIGEN_USE_BLAS
#include <Eigen/Core>

#include "engine/base/numbers.h"
#include "engine/cpu/blas.h"
#include "engine/cpu/cpu_backend.h"
#include "engine/cpu/thin_matmul.h"

namespace kiln::cpu {
namespace {

template <int Order>
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Order>;

/// A transposed row-major matrix is a column-major one.
template <int LeftOrder, int RightOrder>
CpuKernel lower(const Matmul& op, CpuContext& context) {
  const Matmul::Sizes size = op.sizes(context.inputType(0).shape, context.inputType(1).shape);
  ThreadPool& pool = context.pool();

  // Large products are cut across their longest side. Cuts along the depth leave partial products to add up.
  constexpr double minTaskWork = 2e5;
  const double work = static_cast<double>(size.rows * size.columns) * static_cast<double>(size.depth);
  const int64_t cuts =
      std::clamp<int64_t>(static_cast<int64_t>(work / minTaskWork), 1, ceilDiv(pool.threads(), size.batch));
  const bool cutDepth = size.depth > 8 * std::max(size.rows, size.columns);
  const bool cutRows = !cutDepth && size.rows >= size.columns;
  const int64_t side = cutDepth ? size.depth : cutRows ? size.rows : size.columns;
  // A product is added to a zeroed result. With a small right side, short stretches keep that in the cache.
  const int64_t longest = cutRows && size.depth * size.columns <= 1 << 16 ? 512 : side;
  const int64_t stretch = roundUp(ceilDiv(side, roundUp(ceilDiv(side, longest), cuts)), 16);
  const int64_t pieces = ceilDiv(side, stretch);
  const int64_t total = context.outputType().size();
  float* partials = cutDepth && pieces > 1 ? context.scratch((pieces - 1) * total) : nullptr;

  return [=, &pool, lefts = context.input(0), rights = context.input(1), results = context.output()] {
    pool.forEach(size.batch * pieces, [&](int64_t task, int /*worker*/) {
      keepBlasOnThisThread();
      const int64_t item = task / pieces;
      const int64_t piece = task % pieces;
      const int64_t from = piece * stretch;
      const int64_t count = std::min(stretch, side - from);
      const Eigen::Map<const Matrix<LeftOrder>> left(lefts + item * size.rows * size.depth, size.rows, size.depth);
      const Eigen::Map<const Matrix<RightOrder>> right(rights + item * size.depth * size.columns, size.depth,
                                                       size.columns);
      float* to = cutDepth && piece > 0 ? partials + (piece - 1) * total : results;
      Eigen::Map<Matrix<Eigen::RowMajor>> result(to + item * size.rows * size.columns, size.rows, size.columns);
      const Eigen::Index row = cutRows ? from : 0;
      const Eigen::Index rows = cutRows ? count : size.rows;
      const Eigen::Index deep = cutDepth ? from : 0;
      const Eigen::Index depth = cutDepth ? count : size.depth;
      const Eigen::Index column = cutRows || cutDepth ? 0 : from;
      const Eigen::Index columns = cutRows || cutDepth ? size.columns : count;
      result.block(row, column, rows, columns).noalias() =
          left.block(row, deep, rows, depth) * right.block(deep, column, depth, columns);
    });
    for (int64_t piece = 1; partials && piece < pieces; ++piece) {
      Eigen::Map<Eigen::ArrayXf>(results, total) +=
          Eigen::Map<const Eigen::ArrayXf>(partials + (piece - 1) * total, total);
    }
  };
}

}  // namespace

void addMatmulKernels(CpuKernels& kernels) {
  kernels.add<Matmul>([](const Matmul& op, CpuContext& context) {
    if (std::optional<CpuKernel> thin = lowerThinMatmul(op, context)) return std::move(*thin);
    reserveBlasBuffers(context.pool().threads());
    using Eigen::ColMajor, Eigen::RowMajor;
    if (op.transposeLeft())
      return (op.transposeRight() ? lower<ColMajor, ColMajor> : lower<ColMajor, RowMajor>)(op, context);
    return (op.transposeRight() ? lower<RowMajor, ColMajor> : lower<RowMajor, RowMajor>)(op, context);
  });
}

}  // namespace kiln::cpu
