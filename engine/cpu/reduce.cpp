#include "engine/tensor/reduce.h"

#include <bit>
#include <cmath>
#include <limits>

#include "engine/base/numbers.h"
#include "engine/cpu/cpu_backend.h"
#include "engine/cpu/interpreter.h"
#include "engine/cpu/vectorise.h"

namespace kiln::cpu {
namespace {

using Row = Interpreter::Row;
constexpr int64_t block = Interpreter::blockSize;
constexpr int strip = 32;

// A fold has a State, the `identity` state, `lift` from an element and its index, `merge`, and `finish`.
// Merging does not depend on order, except for rounding.

template <class T>
struct SumFold {
  using State = std::conditional_t<std::is_same_v<T, float>, double, uint32_t>;
  static constexpr State identity = 0;
  static State lift(Row bits, int64_t /*index*/) { return std::bit_cast<T>(bits); }
  static State merge(State a, State b) { return a + b; }
  static Row finish(State total) { return std::bit_cast<Row>(static_cast<T>(total)); }
};

template <class T, bool Largest>
struct ExtremeFold {
  using State = T;
  using Limits = std::numeric_limits<T>;
  static constexpr T identity = Limits::has_infinity ? (Largest ? -Limits::infinity() : Limits::infinity())
                                                     : (Largest ? Limits::min() : Limits::max());
  static bool isNan(T value) { return Limits::has_quiet_NaN && std::isnan(static_cast<float>(value)); }
  static bool beats(T a, T b) { return Largest ? a > b : a < b; }
  static State lift(Row bits, int64_t /*index*/) { return std::bit_cast<T>(bits); }
  static State merge(T a, T b) { return beats(a, b) || isNan(a) ? a : b; }
  static Row finish(T extreme) { return std::bit_cast<Row>(extreme); }
};

/// The first extreme, as the largest of keys that hold the value's rank above the complement of its index.
template <class T, bool Largest>
struct IndexFold {
  using State = uint64_t;
  static constexpr State identity = 0;
  static State lift(Row bits, int64_t index) {
    constexpr Row signBit = 0x80000000U;
    Row rank = bits ^ signBit;
    if constexpr (std::is_same_v<T, float>) rank = (bits & signBit) != 0 ? 0U - bits : rank;
    rank = ExtremeFold<T, Largest>::isNan(std::bit_cast<T>(bits)) ? ~0U : Largest ? rank : ~rank;
    return State{rank} << 32 | ~static_cast<Row>(index);
  }
  static State merge(State a, State b) { return a > b ? a : b; }
  static Row finish(State best) { return ~static_cast<Row>(best); }
};

/// Tasks are [outer group, span of the axis, group of columns]. Their shape does not depend on the thread count,
/// so neither do the results. Each task leaves one state for each of its lines.
template <class Fold>
class Reduction {
 public:
  using State = typename Fold::State;

  Reduction(const Reduce& op, CpuContext& context)
      : source_(op.source(), context, false),
        split_(op.split()),
        pool_(&context.pool()),
        result_(context.output<Row>()) {
    constexpr int64_t taskElements = 32768;
    const int64_t columns = std::min(split_.inner, block);
    spans_ = ceilDiv(split_.length, std::max<int64_t>(taskElements / columns, 64));
    if (spans_ > 1) spans_ = roundUp(spans_, 2);  // Two threads, at least, then have equal shares.
    spanLength_ = ceilDiv(split_.length, spans_);
    outersPerTask_ = std::max<int64_t>(1, taskElements / 4 / (split_.length * columns));
    states_ = context.scratch<State>(split_.lines() * spans_);
  }

  void operator()() const {
    const int64_t tasks = ceilDiv(split_.outer, outersPerTask_) * spans_ * ceilDiv(split_.inner, block);
    pool_->forEach(tasks, [&](int64_t task, int worker) { runTask_(*this, task, worker); });
    constexpr int64_t linesPerTask = 16384;
    const int64_t lines = split_.lines();
    pool_->forEach(ceilDiv(lines, linesPerTask), [&](int64_t task, int /*worker*/) {
      const int64_t begin = task * linesPerTask;
      const int64_t end = std::min(lines, begin + linesPerTask);
      for (int64_t span = 1; span < spans_; ++span) {
        for (int64_t line = begin; line < end; ++line)
          states_[line] = Fold::merge(states_[line], states_[span * lines + line]);
      }
      for (int64_t line = begin; line < end; ++line) result_[line] = Fold::finish(states_[line]);
    });
  }

 private:
  template <int Lanes>
  static State foldInLanes(const Row* values, int64_t count, int64_t index) {
    std::array<State, Lanes> lanes;
    lanes.fill(Fold::identity);
    int64_t i = 0;
    for (; i + Lanes <= count; i += Lanes) {
#pragma GCC unroll 1
      for (int lane = 0; lane < Lanes; ++lane)
        lanes[lane] = Fold::merge(lanes[lane], Fold::lift(values[i + lane], index + i + lane));
    }
    for (int half = Lanes / 2; half > 0; half /= 2) {
      for (int lane = 0; lane < half; ++lane) lanes[lane] = Fold::merge(lanes[lane], lanes[lane + half]);
    }
    State state = lanes[0];
    for (; i < count; ++i) state = Fold::merge(state, Fold::lift(values[i], index + i));
    return state;
  }

  static State foldRun(const Row* values, int64_t count, int64_t index) {
    return count >= 128 ? foldInLanes<32>(values, count, index) : foldInLanes<4>(values, count, index);
  }

  /// Lines that lie in a row: `outers` of them, each from `begin` to `end`.
  void foldRows(int worker, int64_t outer, int64_t outers, int64_t begin, int64_t end, State* states) const {
    const int64_t length = split_.length;
    const int64_t together = std::max<int64_t>(1, block / length);
    for (int64_t done = 0; done < outers; done += together) {
      const int64_t lines = std::min(together, outers - done);
      for (int64_t at = begin; at < end; at += block) {
        const int64_t count = std::min(block, end - at);
        const Row* values = source_.evaluate(worker, (outer + done) * length + at, static_cast<int>(lines * count));
        for (int64_t line = 0; line < lines; ++line) {
          states[done + line] = Fold::merge(states[done + line], foldRun(values + line * count, count, at));
        }
      }
    }
  }

  /// A strip of neighbouring lines, whose states stay in registers.
  static void foldStrip(const Row* __restrict values, int64_t rows, int64_t columns, int64_t index,
                        State* __restrict states) {
    std::array<State, strip> held;
    for (int i = 0; i < strip; ++i) held[i] = states[i];
    for (int64_t row = 0; row < rows; ++row, values += columns) {
#pragma GCC unroll 1
      for (int i = 0; i < strip; ++i) held[i] = Fold::merge(held[i], Fold::lift(values[i], index + row));
    }
    for (int i = 0; i < strip; ++i) states[i] = held[i];
  }

  /// Lines that lie side by side, from `column` on.
  void foldColumns(int worker, int64_t outer, int64_t column, int64_t begin, int64_t end,
                   State* __restrict states) const {
    const int64_t columns = std::min(block, split_.inner - column);
    const int64_t together = std::max<int64_t>(1, block / split_.inner);
    for (int64_t at = begin; at < end; at += together) {
      const int64_t rows = std::min(together, end - at);
      const Row* values = source_.evaluate(worker, (outer * split_.length + at) * split_.inner + column,
                                           static_cast<int>(rows * columns));
      int64_t done = 0;
      for (; done + strip <= columns; done += strip) foldStrip(values + done, rows, columns, at, states + done);
      for (int64_t row = 0; done < columns && row < rows; ++row, values += columns) {
        for (int64_t i = done; i < columns; ++i) states[i] = Fold::merge(states[i], Fold::lift(values[i], at + row));
      }
    }
  }

  static void runTask(const Reduction& self, int64_t task, int worker) {
    const AxisSplit& split = self.split_;
    const int64_t columnGroups = ceilDiv(split.inner, block);
    const int64_t column = task % columnGroups * block;
    const int64_t span = task / columnGroups % self.spans_;
    const int64_t firstOuter = task / columnGroups / self.spans_ * self.outersPerTask_;
    const int64_t outers = std::min(self.outersPerTask_, split.outer - firstOuter);
    const int64_t begin = span * self.spanLength_;
    const int64_t end = std::min(split.length, begin + self.spanLength_);
    State* states = self.states_ + span * split.lines() + firstOuter * split.inner + column;
    self.source_.begin(worker);
    if (split.inner == 1) {
      std::fill_n(states, outers, Fold::identity);
      self.foldRows(worker, firstOuter, outers, begin, end, states);
      return;
    }
    for (int64_t outer = firstOuter; outer < firstOuter + outers; ++outer, states += split.inner) {
      std::fill_n(states, std::min(block, split.inner - column), Fold::identity);
      self.foldColumns(worker, outer, column, begin, end, states);
    }
  }

  Interpreter source_;
  AxisSplit split_;
  ThreadPool* pool_;
  Row* result_;
  int64_t spanLength_;
  int64_t spans_;
  int64_t outersPerTask_;
  State* states_;  // [span, line]
  void (*runTask_)(const Reduction&, int64_t, int) = vectorised<runTask>();
};

template <class T>
CpuKernel lower(const Reduce& op, CpuContext& context) {
  switch (op.kind()) {
    case Reduce::Kind::Sum: return Reduction<SumFold<T>>(op, context);
    case Reduce::Kind::Max: return Reduction<ExtremeFold<T, true>>(op, context);
    case Reduce::Kind::Min: return Reduction<ExtremeFold<T, false>>(op, context);
    case Reduce::Kind::ArgMax: return Reduction<IndexFold<T, true>>(op, context);
    case Reduce::Kind::ArgMin: return Reduction<IndexFold<T, false>>(op, context);
  }
  throw Error("reduce: unknown kind");
}

}  // namespace

void addReduceKernels(CpuKernels& kernels) {
  kernels.add<Reduce>([](const Reduce& op, CpuContext& context) {
    return op.source().resultType() == DType::F32 ? lower<float>(op, context) : lower<int32_t>(op, context);
  });
}

}  // namespace kiln::cpu
