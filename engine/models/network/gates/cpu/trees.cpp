#include <algorithm>

#include "engine/models/network/gates/cpu/kernels.h"
#include "engine/models/network/gates/cpu/tile.h"

namespace kiln::network {
namespace {

/// How many pieces the trees of a layer are cut into, for the threads.
constexpr int64_t treeBlocks = 32;

/// With all the trees, on the first tile.
TreeTile firstTileOf(const TreeShape& shape, const CpuContext& context) {
  return {.shape = shape,
          .endTree = shape.trees,
          .inputs = context.input<Row>(TreeInputs),
          .coefficients = context.input<Four>(TreeCoefficients),
          .wires = context.input<int32_t>(TreeWires),
          .weights = context.input(TreeWeights)};
}

CpuKernel lowerTrees(const GateTrees& op, CpuContext& context) {
  const TreeShape& shape = op.shape();
  TreeTile first = firstTileOf(shape, context);
  first.outputs = context.output<Row>();
  const int64_t each = shape.groups > 0 ? shape.trees / shape.groups : ceilDiv(shape.trees, treeBlocks);
  const int64_t blocks = shape.groups > 0 ? shape.groups : ceilDiv(shape.trees, each);
  const int64_t tiles = context.outputType().shape[0];
  return [=, run = tileKernelsFor(shape).forward, &pool = context.pool()] {
    pool.forEach(tiles * blocks, [&](int64_t task, int /*worker*/) {
      TreeTile tile = first;
      tile.firstTree = task % blocks * each;
      tile.endTree = std::min(first.endTree, tile.firstTree + each);
      tile.inputs += task / blocks * tile.shape.inputs();
      tile.outputs += task / blocks * tile.shape.outputs();
      run(tile);
    });
  };
}

/// No two threads may add to one gradient. So they divide the trees among them if the inputs get none, and otherwise
/// the tiles, in shares that each have sums of their own.
class TreeReverser {
 public:
  TreeReverser(const GateTreesGradient& op, CpuContext& context)
      : first_(firstTileOf(op.shape(), context)),
        tiles_(context.inputType(TreeInputs).shape[0]),
        shares_(op.passesGradient() ? std::min(tiles_, mostShares) : 1),
        coefficientFloats_(context.outputType(0).size()),
        weightFloats_(context.outputType(1).size()),
        otherSums_(context.scratch((shares_ - 1) * (coefficientFloats_ + weightFloats_))),
        run_(tileKernelsFor(op.shape()).backward),
        pool_(context.pool()) {
    first_.cotangent = context.input<Row>(TreeCotangent);
    first_.coefficientGradients = context.output<Four>(0);
    first_.weightGradients = context.output(1);
    if (op.passesGradient()) first_.inputGradients = context.output<Row>(2);
  }

  void operator()() const {
    if (!first_.inputGradients) {
      const int64_t each = ceilDiv(first_.endTree, treeBlocks);
      pool_.forEach(ceilDiv(first_.endTree, each), [&](int64_t block, int /*worker*/) {
        reverse(0, block * each, std::min(first_.endTree, (block + 1) * each));
      });
      return;
    }
    pool_.forEach(shares_, [&](int64_t share, int /*worker*/) { reverse(share, 0, first_.endTree); });
    addShares(reinterpret_cast<float*>(first_.coefficientGradients), 0, coefficientFloats_);
    addShares(first_.weightGradients, coefficientFloats_, weightFloats_);
  }

 private:
  static constexpr int64_t mostShares = 8;

  [[nodiscard]] float* sumsOf(int64_t share) const {
    return otherSums_ + (share - 1) * (coefficientFloats_ + weightFloats_);
  }

  void reverse(int64_t share, int64_t firstTree, int64_t endTree) const {
    TreeTile tile = first_;
    const TreeShape& shape = tile.shape;
    tile.firstTree = firstTree;
    tile.endTree = endTree;
    if (share > 0) {
      tile.coefficientGradients = reinterpret_cast<Four*>(sumsOf(share));
      tile.weightGradients = sumsOf(share) + coefficientFloats_;
    }
    const int64_t trees = endTree - firstTree;
    for (int64_t gate = 0; gate + 1 < shape.leaves(); ++gate)
      std::fill_n(tile.coefficientGradients + gate * shape.trees + firstTree, trees, Four{});
    for (int64_t leaf = 0; leaf < shape.leaves() && weightFloats_ > 0; ++leaf)
      std::fill_n(tile.weightGradients + (leaf * shape.trees + firstTree) * shape.candidates, trees * shape.candidates,
                  0.F);
    for (int64_t index = share * tiles_ / shares_; index < (share + 1) * tiles_ / shares_; ++index) {
      tile.inputs = first_.inputs + index * shape.inputs();
      tile.cotangent = first_.cotangent + index * shape.outputs();
      if (first_.inputGradients) {
        tile.inputGradients = first_.inputGradients + index * shape.inputs();
        std::fill_n(reinterpret_cast<float*>(tile.inputGradients), shape.inputs() * supervised::tileCases, 0.F);
      }
      run_(tile);
    }
  }

  void addShares(float* totals, int64_t offset, int64_t count) const {
    constexpr int64_t blockFloats = 4096;
    pool_.forEach(shares_ > 1 ? ceilDiv(count, blockFloats) : 0, [&](int64_t block, int /*worker*/) {
      const int64_t end = std::min(count, (block + 1) * blockFloats);
      for (int64_t share = 1; share < shares_; ++share) {
        const float* sums = sumsOf(share) + offset;
        for (int64_t at = block * blockFloats; at < end; ++at) totals[at] += sums[at];
      }
    });
  }

  TreeTile first_;
  int64_t tiles_;
  int64_t shares_;
  int64_t coefficientFloats_;
  int64_t weightFloats_;
  float* otherSums_;  // Those of the first share are the outputs.
  void (*run_)(const TreeTile&);
  ThreadPool& pool_;
};

}  // namespace

void addGateTreeKernels(CpuKernels& kernels) {
  addWireBlendKernels(kernels);
  kernels.add<GateTrees>(lowerTrees);
  kernels.add<GateTreesGradient>(
      [](const GateTreesGradient& op, CpuContext& context) -> CpuKernel { return TreeReverser(op, context); });
}

}  // namespace kiln::network
