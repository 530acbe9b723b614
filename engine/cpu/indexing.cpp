#include "engine/tensor/indexing.h"

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/cpu/cpu_backend.h"
#include "engine/tensor/graph.h"

namespace kiln::cpu {
namespace {

constexpr int64_t taskElements = 16384;

/// The index vector of a gather or scatter.
class Indices {
 public:
  Indices(const Op& op, const CpuContext& context, int64_t length)
      : values_(context.input<int32_t>(1), context.inputType(1).size()),
        length_(length),
        fault_(indexFault(op, length)) {}

  void check() const {
    if (std::ranges::any_of(values_, [&](int32_t index) { return index < -length_ || index >= length_; }))
      throw Error(fault_);
  }
  int64_t operator[](int64_t at) const { return values_[at] < 0 ? values_[at] + length_ : values_[at]; }

 private:
  std::span<const int32_t> values_;
  int64_t length_;
  std::string fault_;
};

CpuKernel lowerGather(const Gather& op, CpuContext& context) {
  const AxisSplit from(context.inputType(0).shape, op.axis());
  const int64_t count = context.inputType(1).size();
  return [indices = Indices(op, context, from.length), source = context.input<uint32_t>(0),
          result = context.output<uint32_t>(), &pool = context.pool(), from, count] {
    indices.check();
    const int64_t rows = from.outer * count;
    const int64_t rowsPerTask = ceilDiv(taskElements, from.inner);
    pool.forEach(ceilDiv(rows, rowsPerTask), [&](int64_t task, int /*worker*/) {
      const int64_t end = std::min(rows, (task + 1) * rowsPerTask);
      for (int64_t row = task * rowsPerTask; row < end;) {
        const uint32_t* slab = source + row / count * from.length * from.inner;
        for (int64_t at = row % count; at < count && row < end; ++at, ++row) {
          if (from.inner == 1)
            result[row] = slab[indices[at]];
          else
            std::copy_n(slab + indices[at] * from.inner, from.inner, result + row * from.inner);
        }
      }
    });
  };
}

/// Each task owns some columns of the result and adds to them in index order, so sums repeat exactly.
template <class T, class Sum>
CpuKernel lowerScatterAdd(const ScatterAdd& op, CpuContext& context) {
  const AxisSplit to(context.outputType().shape, op.axis());
  const int64_t count = context.inputType(1).size();
  return [indices = Indices(op, context, to.length), updates = context.input<T>(0), result = context.output<T>(),
          sums = context.scratch<Sum>(context.outputType().size()), &pool = context.pool(), to, count] {
    indices.check();
    constexpr int64_t width = 64;
    const int64_t groups = ceilDiv(to.inner, width);
    pool.forEach(to.outer * groups, [&](int64_t task, int /*worker*/) {
      const int64_t outer = task / groups;
      const int64_t column = task % groups * width;
      const int64_t columns = std::min(to.inner - column, int64_t{width});
      const int64_t base = outer * to.length * to.inner + column;
      for (int64_t row = 0; row < to.length; ++row) std::fill_n(sums + base + row * to.inner, columns, 0);
      for (int64_t at = 0; at < count; ++at) {
        const T* update = updates + (outer * count + at) * to.inner + column;
        for (int64_t k = 0; k < columns; ++k) sums[base + indices[at] * to.inner + k] += update[k];
      }
      for (int64_t row = 0; row < to.length; ++row) {
        for (int64_t k = 0; k < columns; ++k)
          result[base + row * to.inner + k] = static_cast<T>(sums[base + row * to.inner + k]);
      }
    });
  };
}

/// A task is one row of one part, or a stretch of a long one, or several short ones.
CpuKernel lowerConcatenate(const Concatenate& op, CpuContext& context) {
  struct Piece {
    const uint32_t* from;
    uint32_t* to;
    int64_t rows, width, fromStride;
  };
  const AxisSplit whole(context.outputType().shape, op.axis());
  const int64_t toStride = whole.length * whole.inner;
  std::vector<Piece> pieces;
  auto* to = context.output<uint32_t>();
  for (int part = 0; part < context.inputCount(); ++part) {
    const int64_t width = context.inputType(part).shape[op.axis()] * whole.inner;
    const int64_t rows = ceilDiv(4 * taskElements, std::max<int64_t>(width, 1));
    for (int64_t row = 0; row < whole.outer; row += rows) {
      for (int64_t column = 0; column < width; column += 4 * taskElements) {
        pieces.push_back({context.input<uint32_t>(part) + row * width + column, to + row * toStride + column,
                          std::min(rows, whole.outer - row), std::min(4 * taskElements, width - column), width});
      }
    }
    to += width;
  }
  return [pieces = std::move(pieces), toStride, &pool = context.pool()] {
    pool.forEach(countOf(pieces), [&](int64_t task, int /*worker*/) {
      const Piece& piece = pieces[task];
      for (int64_t row = 0; row < piece.rows; ++row)
        std::copy_n(piece.from + row * piece.fromStride, piece.width, piece.to + row * toStride);
    });
  };
}

}  // namespace

void addIndexingKernels(CpuKernels& kernels) {
  kernels.add<Gather>(lowerGather);
  kernels.add<Concatenate>(lowerConcatenate);
  kernels.add<ScatterAdd>([](const ScatterAdd& op, CpuContext& context) {
    return context.outputType().dtype == DType::F32 ? lowerScatterAdd<float, double>(op, context)
                                                    : lowerScatterAdd<int32_t, uint32_t>(op, context);
  });
}

}  // namespace kiln::cpu
