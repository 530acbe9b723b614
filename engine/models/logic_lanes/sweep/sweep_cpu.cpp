#include "engine/models/logic_lanes/sweep/sweep_cpu.h"

#include <algorithm>
#include <cstring>

#include "engine/base/numbers.h"
#include "engine/cpu/vectorise.h"
#include "engine/models/logic_lanes/sweep/sweep.h"

namespace kiln::logic_lanes {
namespace {

using Eight = float __attribute__((vector_size(32), may_alias));
using EightInts = int32_t __attribute__((vector_size(32)));

constexpr int vectorsInARow = 4;
constexpr int tilePlaces = 8 * vectorsInARow;
/// Tiles are dealt to this many shares, each with sums of its own, so that the result does not depend on the threads.
constexpr int mostShares = 16;

/// One signal at the places of a tile.
struct Row {
  Eight parts[vectorsInARow];

  float* floats() { return reinterpret_cast<float*>(parts); }
};

/// The rows that a gate reads. Values are kept for all layers, and gradients for two, in turn.
struct Reads {
  int a;
  int b;
  int candidate;
  int gradientOfA;
  int gradientOfB;
};

struct Tile {
  const StackShape* stack;
  const float* coefficients;
  const Reads* reads;
  Row* values;     ///< The inputs, and then the gates.
  Row* gradients;  ///< The inputs, and then two layers.
  Eight* sums;

  [[nodiscard]] Row* gradientsOf(int layer) const { return gradients + stack->inputs() + layer % 2 * stack->lanes; }
};

void runGates(const Tile& tile) {
  Row* const values = tile.values;
  Row* const outputs = values + tile.stack->inputs();
  for (int64_t gate = 0, gates = tile.stack->gates(); gate < gates; ++gate) {
    const float* const own = tile.coefficients + 4 * gate;
    const std::array c{own[0], own[1], own[2], own[3]};
    const Row& a = values[tile.reads[gate].a];
    const Row& b = values[tile.reads[gate].b];
    for (int part = 0; part < vectorsInARow; ++part)
      outputs[gate].parts[part] = c[0] + c[1] * a.parts[part] + (c[2] + c[3] * a.parts[part]) * b.parts[part];
  }
}

/// In each half, the sums of neighbouring elements of `x`, and then those of `y`.
void addPairs(const Eight& x, const Eight& y, Eight& result) {
  result = __builtin_shufflevector(x, y, 0, 2, 8, 10, 4, 6, 12, 14) +
           __builtin_shufflevector(x, y, 1, 3, 9, 11, 5, 7, 13, 15);
}

/// Adds the sum of term i to element i of the total.
void addUp(Eight (&terms)[sums::count], Eight& total) {
  for (int64_t pair = 0; pair < 4; ++pair) addPairs(terms[2 * pair], terms[2 * pair + 1], terms[pair]);
  addPairs(terms[0], terms[1], terms[0]);
  addPairs(terms[2], terms[3], terms[1]);
  total += __builtin_shufflevector(terms[0], terms[1], 0, 1, 2, 3, 8, 9, 10, 11) +
           __builtin_shufflevector(terms[0], terms[1], 4, 5, 6, 7, 12, 13, 14, 15);
}

void reverseGate(const Tile& tile, int64_t gate, const Row& gradient) {
  const float* const own = tile.coefficients + 4 * gate;
  const std::array c{own[0], own[1], own[2], own[3]};
  const Reads& reads = tile.reads[gate];
  const Row& as = tile.values[reads.a];
  const Row& bs = tile.values[reads.b];
  const Row& candidates = tile.values[reads.candidate];
  Row& ofA = tile.gradients[reads.gradientOfA];
  Row& ofB = tile.gradients[reads.gradientOfB];
  Eight terms[sums::count]{};
#pragma GCC unroll 4
  for (int part = 0; part < vectorsInARow; ++part) {
    const Eight a = as.parts[part];
    const Eight b = bs.parts[part];
    const Eight delta = gradient.parts[part];
    const Eight timesA = delta * a;
    const Eight timesB = delta * b;
    const Eight withA = delta + timesA;
    terms[0] += delta;
    terms[1] += timesA;
    terms[2] += timesB;
    terms[3] += timesA * b;
    terms[sums::candidate] += delta * candidates.parts[part];
    terms[sums::candidate + 1] += timesA * candidates.parts[part];
    terms[sums::magnitude] += reinterpret_cast<Eight>(reinterpret_cast<EightInts>(withA + withA * b) & INT32_MAX);
    ofA.parts[part] += c[1] * delta + c[3] * timesB;
    ofB.parts[part] += c[2] * delta + c[3] * timesA;
  }
  addUp(terms, tile.sums[gate]);
}

/// From the gradients of the last layer to those of the inputs.
void reverseGates(const Tile& given) {
  const Tile tile = given;  // A copy, which the stores cannot alias.
  const StackShape stack = *tile.stack;
  std::fill_n(tile.gradients, stack.inputs(), Row{});
  for (int layer = stack.layers - 1; layer >= 0; --layer) {
    if (layer > 0) std::fill_n(tile.gradientsOf(layer - 1), stack.lanes, Row{});
    const Row* const gradients = tile.gradientsOf(layer);
    for (int lane = 0; lane < stack.widthOf(layer); ++lane)
      reverseGate(tile, layer * stack.lanes + lane, gradients[lane]);
  }
}

class Sweeper {
 public:
  Sweeper(const SweepShape& shape, CpuContext& context, bool reverses)
      : stack_(shape.stack),
        front_(shape.front),
        places_(front_->places()),
        stageStarts_(shape.stageStarts()),
        // A ring has too few places to be worth the threads' meeting.
        shares_(stack_.isRecurrent ? 1 : std::min<int>(mostShares, static_cast<int>(ceilDiv(places_, tilePlaces)))),
        pool_(context.pool()),
        coefficients_(context.input(0)),
        wires_(context.input<int32_t>(1)),
        given_(context.input(2)),
        candidates_(reverses ? context.input<int32_t>(5) : wires_),
        reads_(context.scratch<Reads>(stack_.gates())),
        sums_(reverses ? context.scratch(int64_t{shares_} * stack_.gates() * sums::count) : nullptr) {
    for (int worker = 0; worker < (shares_ > 1 ? pool_.threads() : 1); ++worker) {
      tiles_.push_back({&stack_, coefficients_, reads_, context.scratch<Row>(stack_.inputs() + stack_.gates()),
                        context.scratch<Row>(stack_.inputs() + 2 * stack_.lanes), nullptr});
    }
  }

  void forward(float* outputs) {
    findRows();
    for (size_t stage = 0; stage + 1 < stageStarts_.size(); ++stage) {
      forEachTile(stage, [&](const Tile& tile, int first, int count) {
        load(tile, outputs, first, count);
        runGates_(tile);
        store(tile.values + stack_.inputs() + stack_.gates() - stack_.outputs, stack_.outputs, outputs + first, count);
      });
    }
  }

  struct Gradients {
    const float* direct;
    float* sums;
    float* inputs;
  };

  void backward(const float* outputs, const Gradients& gradients) {
    findRows();
    const int64_t size = int64_t{stack_.gates()} * sums::count;
    std::fill_n(sums_, shares_ * size, 0.F);
    for (size_t stage = stageStarts_.size() - 1; stage-- > 0;) {
      forEachTile(stage, [&](const Tile& tile, int first, int count) {
        load(tile, outputs, first, count);
        runGates_(tile);
        loadGradients(tile.gradientsOf(stack_.layers - 1), gradients, first, count);
        reverseGates_(tile);
        store(tile.gradients, stack_.inputs(), gradients.inputs + first, count);
      });
    }
    std::copy_n(sums_, size, gradients.sums);
    for (int share = 1; share < shares_; ++share) {
      for (int64_t at = 0; at < size; ++at) gradients.sums[at] += sums_[share * size + at];
    }
  }

 private:
  void findRows() {
    const int inputs = stack_.inputs();
    for (int layer = 0; layer < stack_.layers; ++layer) {
      const auto value = [&](int wire) { return wire < inputs ? wire : wire + (layer - 1) * stack_.lanes; };
      const auto gradient = [&](int wire) { return wire < inputs ? wire : wire + (layer - 1) % 2 * stack_.lanes; };
      for (int gate = layer * stack_.lanes, end = gate + stack_.widthOf(layer); gate < end; ++gate) {
        const int a = wires_[gate];
        const int b = wires_[stack_.gates() + gate];
        reads_[gate] = {value(a), value(b), value(candidates_[gate]), gradient(a), gradient(b)};
      }
    }
  }

  template <class Visit>
  void forEachTile(size_t stage, const Visit& visit) {
    const int end = stageStarts_[stage + 1];
    const auto runShare = [&](int64_t share, int worker) {
      Tile tile = tiles_[worker];
      if (sums_) tile.sums = reinterpret_cast<Eight*>(sums_) + share * stack_.gates();
      for (int first = stageStarts_[stage] + static_cast<int>(share) * tilePlaces; first < end;
           first += shares_ * tilePlaces)
        visit(tile, first, std::min(tilePlaces, end - first));
    };
    if (shares_ > 1)
      pool_.forEach(shares_, runShare);
    else
      runShare(0, 0);
  }

  /// The places past `count` keep earlier values. They get no gradient, and are not stored.
  void load(const Tile& tile, const float* outputs, int first, int count) const {
    for (int input = 0; input < stack_.given; ++input)
      std::copy_n(given_ + input * places_ + first, count, tile.values[input].floats());
    for (int axis = 0; stack_.isRecurrent && axis < 2; ++axis) {
      Row* const rows = tile.values + stack_.given + int64_t{axis} * stack_.outputs;
      for (int at = 0; at < count; ++at) {
        const int parent = front_->parents[first + at][axis];
        for (int output = 0; output < stack_.outputs; ++output)
          rows[output].floats()[at] =
              static_cast<float>(parent != Front::none && outputs[output * places_ + parent] > 0.5F);
      }
    }
  }

  void loadGradients(Row* rows, const Gradients& gradients, int first, int count) const {
    std::fill_n(rows, stack_.outputs, Row{});
    for (int output = 0; output < stack_.outputs; ++output)
      std::copy_n(gradients.direct + output * places_ + first, count, rows[output].floats());
    for (int at = 0; stack_.isRecurrent && at < count; ++at) {
      for (int side = 0; side < 4; ++side) {
        const int child = front_->children[first + at][side];
        if (child == Front::none) continue;
        const float* const sent = gradients.inputs + (stack_.given + side / 2 * stack_.outputs) * places_ + child;
        for (int output = 0; output < stack_.outputs; ++output) rows[output].floats()[at] += sent[output * places_];
      }
    }
    for (int output = 0; output < stack_.outputs; ++output) {
      for (float& value : std::span(rows[output].floats(), tilePlaces)) value = std::clamp(value, -1.F, 1.F);
    }
  }

  void store(Row* rows, int rowCount, float* first, int count) const {
    for (int row = 0; row < rowCount; ++row) std::copy_n(rows[row].floats(), count, first + row * places_);
  }

  StackShape stack_;
  std::shared_ptr<const Front> front_;
  int64_t places_;
  std::vector<int> stageStarts_;
  int shares_;
  ThreadPool& pool_;
  const float* coefficients_;
  const int32_t* wires_;
  const float* given_;
  const int32_t* candidates_;
  Reads* reads_;
  float* sums_;
  std::vector<Tile> tiles_;  // One for each worker.
  void (*runGates_)(const Tile&) = cpu::vectorised<runGates>();
  void (*reverseGates_)(const Tile&) = cpu::vectorised<reverseGates>();
};

}  // namespace

void addSweepKernels(CpuKernels& kernels) {
  kernels.add<Sweep>([](const Sweep& op, CpuContext& context) -> CpuKernel {
    const auto sweeper = std::make_shared<Sweeper>(op.shape(), context, false);
    return [sweeper, outputs = context.output()] { sweeper->forward(outputs); };
  });
  kernels.add<SweepGradient>([](const SweepGradient& op, CpuContext& context) -> CpuKernel {
    const auto sweeper = std::make_shared<Sweeper>(op.shape(), context, true);
    const Sweeper::Gradients gradients{context.input(4), context.output(0), context.output(1)};
    return [sweeper, outputs = context.input(3), gradients] { sweeper->backward(outputs, gradients); };
  });
}

}  // namespace kiln::logic_lanes
