#include "engine/cpu/thin_matmul.h"

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/cpu/product.h"

namespace kiln::cpu {
namespace {

/// The long side is taken in blocks of this many rows, each of which is fetched during the one before.
constexpr int64_t blockRows = 48;

/// A matrix that lies row by row.
template <class T>
struct Tall {
  T* values;
  int64_t rows;
  int64_t columns;

  [[nodiscard]] Product::Matrix<T> from(int64_t row, int64_t column = 0) const {
    return {values + row * columns + column, columns};
  }
  /// One of `parts` equal parts of the block after the one at `row`.
  [[nodiscard]] std::span<const float> blockAfter(int64_t row, int64_t part = 0, int64_t parts = 1) const {
    const int64_t first = std::min(rows, row + blockRows);
    const int64_t size = std::min(blockRows, rows - first) * columns / parts;
    return {values + first * columns + part * size, static_cast<size_t>(size)};
  }
};

int64_t usefulThreads(const Matmul::Sizes& size, const ThreadPool& pool) {
  constexpr int64_t leastWork = 200'000;
  return std::clamp<int64_t>(size.rows * size.depth * size.columns / leastWork, 1, pool.threads());
}

/// Many rows times a small matrix. That is first copied into panels of columns, each of which lies in one piece.
class ManyRows {
 public:
  ManyRows(const Matmul::Sizes& size, bool transposeRight, CpuContext& context)
      : pool_(&context.pool()),
        left_{context.input(0), size.rows, size.depth},
        result_{context.output(), size.rows, size.columns},
        right_(context.input(1)),
        transposeRight_(transposeRight),
        panels_(context.scratch(size.depth * size.columns)) {
    constexpr int64_t mostTaskRows = 1024;
    const int64_t tasks = roundUp(ceilDiv(size.rows, mostTaskRows), usefulThreads(size, *pool_));
    taskRows_ = roundUp(ceilDiv(size.rows, tasks), 12);
  }

  void operator()() const {
    fillPanels();
    pool_->forEach(ceilDiv(left_.rows, taskRows_), [this](int64_t task, int /*worker*/) {
      const int64_t end = std::min(left_.rows, (task + 1) * taskRows_);
      for (int64_t row = task * taskRows_; row < end; row += blockRows)
        multiplyBlock(row, std::min(blockRows, end - row));
    });
  }

 private:
  static constexpr int64_t panelColumns = 64;

  void fillPanels() const {
    const int64_t depth = left_.columns;
    float* to = panels_;
    for (int64_t first = 0; first < result_.columns; first += panelColumns) {
      const int64_t columns = std::min(panelColumns, result_.columns - first);
      for (int64_t deep = 0; deep < depth; ++deep, to += columns) {
        if (transposeRight_) {
          for (int64_t column = 0; column < columns; ++column) to[column] = right_[(first + column) * depth + deep];
        } else {
          std::copy_n(right_ + deep * result_.columns + first, columns, to);
        }
      }
    }
  }

  void multiplyBlock(int64_t row, int64_t rows) const {
    const int64_t panels = ceilDiv(result_.columns, panelColumns);
    for (int64_t panel = 0; panel < panels; ++panel) {
      const int64_t first = panel * panelColumns;
      const int64_t columns = std::min(panelColumns, result_.columns - first);
      multiply_({.kind = Product::Kind::Plain,
                 .result = result_.from(row, first),
                 .left = left_.from(row),
                 .right = {panels_ + first * left_.columns, columns},
                 .rows = static_cast<int>(rows),
                 .depth = static_cast<int>(left_.columns),
                 .columns = static_cast<int>(columns),
                 .upcoming = {left_.blockAfter(row, panel, panels), result_.blockAfter(row, panel, panels)}});
    }
  }

  ThreadPool* pool_;
  Tall<const float> left_;
  Tall<float> result_;
  const float* right_;
  bool transposeRight_;
  float* panels_;
  int64_t taskRows_;
  Multiply multiply_ = multiplier();
};

/// leftᵀ × right, where both have many rows. Each thread's share of them leaves a partial result.
class GreatDepth {
 public:
  GreatDepth(const Matmul::Sizes& size, CpuContext& context)
      : pool_(&context.pool()),
        left_{context.input(0), size.depth, size.rows},
        right_{context.input(1), size.depth, size.columns},
        shareRows_(roundUp(ceilDiv(size.depth, usefulThreads(size, *pool_)), blockRows)),
        sums_{context.output()} {
    while (countOf(sums_) * shareRows_ < size.depth) sums_.push_back(context.scratch(sumCount()));
  }

  void operator()() const {
    pool_->forEach(countOf(sums_), [this](int64_t share, int /*worker*/) { sumShare(share); });
    for (const float* partial : std::span(sums_).subspan(1))
      std::transform(partial, partial + sumCount(), sums_[0], sums_[0], std::plus());
  }

 private:
  [[nodiscard]] int64_t sumCount() const { return left_.columns * right_.columns; }

  void sumShare(int64_t share) const {
    std::fill_n(sums_[share], sumCount(), 0.F);
    const int64_t end = std::min(left_.rows, (share + 1) * shareRows_);
    for (int64_t row = share * shareRows_; row < end; row += blockRows) {
      multiply_({.kind = Product::Kind::Added,
                 .result = {sums_[share], right_.columns},
                 .left = left_.from(row),
                 .right = right_.from(row),
                 .rows = static_cast<int>(left_.columns),
                 .depth = static_cast<int>(std::min(blockRows, end - row)),
                 .columns = static_cast<int>(right_.columns),
                 .upcoming = {left_.blockAfter(row), right_.blockAfter(row)}});
    }
  }

  ThreadPool* pool_;
  Tall<const float> left_;
  Tall<const float> right_;
  int64_t shareRows_;
  std::vector<float*> sums_;  // Of each share. The first is the result.
  Multiply multiply_ = multiplier();
};

bool isThin(int64_t longSide, int64_t shortSide, int64_t columns) {
  const int64_t wider = std::max(shortSide, columns);
  return columns % 16 == 0 && wider <= 256 && longSide >= 8 * wider;
}

}  // namespace

std::optional<CpuKernel> lowerThinMatmul(const Matmul& op, CpuContext& context) {
  const Matmul::Sizes size = op.sizes(context.inputType(0).shape, context.inputType(1).shape);
  if (size.batch != 1) return std::nullopt;
  if (!op.transposeLeft() && isThin(size.rows, size.depth, size.columns))
    return ManyRows(size, op.transposeRight(), context);
  if (op.transposeLeft() && !op.transposeRight() && isThin(size.depth, size.rows, size.columns))
    return GreatDepth(size, context);
  return std::nullopt;
}

}  // namespace kiln::cpu
