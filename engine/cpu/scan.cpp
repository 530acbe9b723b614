#include "engine/tensor/scan.h"

#include <array>

#include "engine/base/numbers.h"
#include "engine/cpu/cpu_backend.h"
#include "engine/cpu/vectorise.h"
#include "engine/tensor/graph.h"

namespace kiln::cpu {
namespace {

// A monoid reads an element as a State and joins an earlier state with a later one. Floats run in double precision.

template <class T, bool Multiply>
struct Running {
  using Element = T;
  using State = std::conditional_t<std::is_same_v<T, float>, double, uint32_t>;
  static constexpr State identity = Multiply ? 1 : 0;

  explicit Running(const CpuContext& context) : values(context.input<T>(0)) {}
  [[nodiscard]] State read(int64_t at, bool /*first*/) const { return values[at]; }
  static State join(State earlier, State later) { return Multiply ? earlier * later : earlier + later; }
  static T result(State state) { return static_cast<T>(state); }

  const T* values;
};

struct Affine {
  using Element = float;
  struct State {
    double factor;
    double term;
  };
  static constexpr State identity{1, 0};

  explicit Affine(const CpuContext& context) : factors(context.input(0)), terms(context.input(1)) {}
  [[nodiscard]] State read(int64_t at, bool first) const { return {first ? 0 : factors[at], terms[at]}; }
  static State join(State earlier, State later) {
    return {earlier.factor * later.factor, earlier.term * later.factor + later.term};
  }
  static float result(State state) { return static_cast<float>(state.term); }

  const float* factors;
  const float* terms;
};

/// Lines are cut into spans. One parallel pass totals each span, and a second scans each from the total before it.
template <class Monoid>
class Scanner {
 public:
  using State = typename Monoid::State;
  using Element = typename Monoid::Element;

  Scanner(const Scan& op, CpuContext& context)
      : monoid_(context),
        split_(context.outputType().shape, op.axis()),
        pool_(&context.pool()),
        result_(context.output<Element>()) {
    constexpr int64_t taskElements = 65536;
    constexpr int64_t enoughTasks = 64;
    const int64_t columns = std::min(split_.inner, maxColumns);
    const bool parallelAlready = split_.outer * columnGroups() >= enoughTasks;
    spanLength_ = parallelAlready ? split_.length : std::min(split_.length, taskElements / columns);
    spans_ = ceilDiv(split_.length, spanLength_);
    outersPerTask_ = std::max<int64_t>(1, taskElements / 4 / (split_.length * columns));
    if (spans_ > 1) totals_ = context.scratch<State>(spans_ * split_.lines());
  }

  void operator()() const {
    const int64_t tasks = ceilDiv(split_.outer, outersPerTask_) * spans_ * columnGroups();
    if (spans_ > 1) {
      pool_->forEach(tasks, [&](int64_t task, int /*worker*/) { total_(*this, task); });
      const int64_t lines = split_.lines();
      for (int64_t at = lines; at < spans_ * lines; ++at) totals_[at] = Monoid::join(totals_[at - lines], totals_[at]);
    }
    pool_->forEach(tasks, [&](int64_t task, int /*worker*/) { scan_(*this, task); });
  }

 private:
  static constexpr int64_t maxColumns = 256;

  [[nodiscard]] int64_t columnGroups() const { return ceilDiv(split_.inner, maxColumns); }

  template <bool Write>
  [[nodiscard]] State scanRow(State carry, int64_t base, int64_t begin, int64_t end) const {
    // Each group is scanned by itself first, so that the chain through `carry` is one join a group.
    constexpr int group = 4;
    int64_t i = begin;
    for (; i + group <= end; i += group) {
      std::array<State, group> local;
      local[0] = monoid_.read(base + i, i == 0);
      for (int k = 1; k < group; ++k) local[k] = Monoid::join(local[k - 1], monoid_.read(base + i + k, false));
      for (int k = 0; Write && k < group; ++k) result_[base + i + k] = Monoid::result(Monoid::join(carry, local[k]));
      carry = Monoid::join(carry, local[group - 1]);
    }
    for (; i < end; ++i) {
      carry = Monoid::join(carry, monoid_.read(base + i, i == 0));
      if (Write) result_[base + i] = Monoid::result(carry);
    }
    return carry;
  }

  template <bool Write>
  static void runTask(const Scanner& self, int64_t task) {
    const AxisSplit& split = self.split_;
    const int64_t column = task % self.columnGroups() * maxColumns;
    const int64_t columns = std::min(maxColumns, split.inner - column);
    const int64_t span = task / self.columnGroups() % self.spans_;
    const int64_t firstOuter = task / self.columnGroups() / self.spans_ * self.outersPerTask_;
    const int64_t begin = span * self.spanLength_;
    const int64_t end = std::min(split.length, begin + self.spanLength_);
    std::array<State, maxColumns> carry;
    for (int64_t outer = firstOuter; outer < std::min(split.outer, firstOuter + self.outersPerTask_); ++outer) {
      const int64_t line = outer * split.inner + column;
      const int64_t base = outer * split.length * split.inner + column;
      if (Write && span > 0)
        std::copy_n(self.totals_ + (span - 1) * split.lines() + line, columns, carry.begin());
      else
        std::fill_n(carry.begin(), columns, Monoid::identity);
      if (split.inner == 1) carry[0] = self.scanRow<Write>(carry[0], base, begin, end);
      for (int64_t i = begin; split.inner > 1 && i < end; ++i) {
        for (int64_t k = 0; k < columns; ++k) {
          carry[k] = Monoid::join(carry[k], self.monoid_.read(base + i * split.inner + k, i == 0));
          if (Write) self.result_[base + i * split.inner + k] = Monoid::result(carry[k]);
        }
      }
      if (!Write) std::copy_n(carry.begin(), columns, self.totals_ + span * split.lines() + line);
    }
  }

  Monoid monoid_;
  AxisSplit split_;
  ThreadPool* pool_;
  Element* result_;
  int64_t spanLength_;
  int64_t spans_;
  int64_t outersPerTask_;
  State* totals_ = nullptr;  // [span, line]
  void (*total_)(const Scanner&, int64_t) = vectorised<runTask<false>>();
  void (*scan_)(const Scanner&, int64_t) = vectorised<runTask<true>>();
};

template <class T>
CpuKernel lowerRunning(const Scan& op, CpuContext& context) {
  if (op.kind() == Scan::Kind::Sum) return Scanner<Running<T, false>>(op, context);
  return Scanner<Running<T, true>>(op, context);
}

}  // namespace

void addScanKernels(CpuKernels& kernels) {
  kernels.add<Scan>([](const Scan& op, CpuContext& context) -> CpuKernel {
    if (op.kind() == Scan::Kind::Affine) return Scanner<Affine>(op, context);
    return context.outputType().dtype == DType::F32 ? lowerRunning<float>(op, context)
                                                    : lowerRunning<int32_t>(op, context);
  });
}

}  // namespace kiln::cpu
