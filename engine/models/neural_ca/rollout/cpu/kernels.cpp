#include "engine/models/neural_ca/rollout/cpu/kernels.h"

#include <algorithm>

#include "engine/models/neural_ca/rollout/cpu/world.h"

namespace kiln::neural_ca {
namespace {

int64_t floatsOfAGrid(const RolloutShape& shape) { return int64_t{shape.cellsOfAGrid()} * shape.channels; }

template <class Value, class Mark>
StepRecord<Value, Mark> recordOf(const RolloutShape& shape, const StepRecord<Value, Mark>& tape, int step,
                                 int64_t grid) {
  const int64_t index = int64_t{step} * shape.grid.batch + grid;
  return {tape.values + index * floatsOfAGrid(shape), tape.marks + index * (shape.cellsOfAGrid() + 2)};
}

/// A thread takes a grid through all its steps.
class Forward {
 public:
  Forward(const RolloutShape& shape, CpuContext& context)
      : shape_(shape),
        pool_(context.pool()),
        hiddenLayer_(context.input(0)),
        outputLayer_(context.input(1)),
        start_(context.input(2)),
        fire_(context.input(3)),
        steps_(context.input<int32_t>(4)),
        end_(context.output(0)),
        tape_{context.output(1), context.output<int32_t>(2)},
        layers_(shape),
        worlds_(pool_.threads(), World(shape)) {}

  void run() {
    layers_.hidden.load(hiddenLayer_);
    layers_.output.load(outputLayer_);
    pool_.forEach(shape_.grid.batch, [this](int64_t grid, int worker) { runGrid(grid, worlds_[worker]); });
  }

 private:
  void runGrid(int64_t grid, World& world) const {
    const int64_t floats = floatsOfAGrid(shape_);
    std::copy_n(start_ + grid * floats, floats, end_ + grid * floats);
    world.begin(end_ + grid * floats);
    for (int step = 0; step < *steps_; ++step) {
      const float* const fire = fire_ + step * shape_.grid.cells() + grid * shape_.cellsOfAGrid();
      world.step(layers_, fire, shape_.keepsTape ? recordOf(shape_, tape_, step, grid) : StepRecord<float, int32_t>{});
    }
  }

  RolloutShape shape_;
  ThreadPool& pool_;
  const float* hiddenLayer_;
  const float* outputLayer_;
  const float* start_;
  const float* fire_;
  const int32_t* steps_;
  float* end_;
  StepRecord<float, int32_t> tape_;
  Layers layers_;
  std::vector<World> worlds_;  // One for each worker.
};

/// Grids are dealt to shares, each with sums of its own, so that the result does not depend on the threads.
class Reverse {
 public:
  Reverse(const RolloutShape& shape, CpuContext& context)
      : shape_(shape),
        pool_(context.pool()),
        weights_{context.input(In::hiddenLayer), context.input(In::hiddenTransposed),
                 context.input(In::outputTransposed)},
        steps_(context.input<int32_t>(In::steps)),
        end_(context.input(In::end)),
        tape_{context.input(In::tape), context.input<int32_t>(In::marks)},
        ofEnd_(context.input(In::cotangent)),
        ofHiddenLayer_(context.output(0)),
        ofOutputLayer_(context.output(1)),
        ofStart_(context.output(2)),
        layers_(shape),
        shares_(std::min(shape.grid.batch, mostShares), Layers(shape)),
        worlds_(pool_.threads(), ReverseWorld(shape)) {}

  void run() {
    layers_.hidden.load(weights_[0]);
    layers_.hiddenTransposed.load(weights_[1]);
    layers_.outputTransposed.load(weights_[2]);
    pool_.forEach(std::ssize(shares_), [this](int64_t share, int worker) { runShare(share, worlds_[worker]); });
    std::fill_n(ofHiddenLayer_, (shape_.inputs() + 1) * shape_.hidden, 0.F);
    std::fill_n(ofOutputLayer_, (shape_.hidden + 1) * shape_.channels, 0.F);
    for (const Layers& sums : shares_) {
      sums.hidden.addTo(ofHiddenLayer_);
      sums.output.addTo(ofOutputLayer_);
    }
  }

 private:
  using In = RolloutGradient::In;
  static constexpr int mostShares = 32;

  void runShare(int64_t share, ReverseWorld& world) {
    const int64_t floats = floatsOfAGrid(shape_);
    Layers& sums = shares_[share];
    sums.hidden.clear();
    sums.output.clear();
    for (int64_t grid = share; grid < shape_.grid.batch; grid += std::ssize(shares_)) {
      std::copy_n(ofEnd_ + grid * floats, floats, ofStart_ + grid * floats);
      world.begin(end_ + grid * floats, ofStart_ + grid * floats);
      for (int step = *steps_ - 1; step >= 0; --step) world.undo(layers_, recordOf(shape_, tape_, step, grid), sums);
    }
  }

  RolloutShape shape_;
  ThreadPool& pool_;
  std::array<const float*, 3> weights_;
  const int32_t* steps_;
  const float* end_;
  StepRecord<const float, const int32_t> tape_;
  const float* ofEnd_;
  float* ofHiddenLayer_;
  float* ofOutputLayer_;
  float* ofStart_;
  ReverseLayers layers_;
  std::vector<Layers> shares_;
  std::vector<ReverseWorld> worlds_;  // One for each worker.
};

}  // namespace

void addRolloutKernels(CpuKernels& kernels) {
  kernels.add<Rollout>([](const Rollout& op, CpuContext& context) -> CpuKernel {
    return [kernel = std::make_shared<Forward>(op.shape(), context)] { kernel->run(); };
  });
  kernels.add<RolloutGradient>([](const RolloutGradient& op, CpuContext& context) -> CpuKernel {
    return [kernel = std::make_shared<Reverse>(op.shape(), context)] { kernel->run(); };
  });
}

}  // namespace kiln::neural_ca
