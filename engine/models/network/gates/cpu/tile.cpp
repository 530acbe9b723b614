#include "engine/models/network/gates/cpu/tile.h"

#include "engine/cpu/vectorise.h"

namespace kiln::network {
namespace {

/// One tree's coefficients, and the sums of their gradient.
template <int Depth>
struct SoftTree {
  static constexpr int leaves = 1 << Depth;
  static constexpr int gates = leaves - 1;
  static constexpr int root = leaves + gates - 1;
  using Nodes = Eight[root + 1];
  using Sums = Eight[gates][4];

  SoftTree(const TreeTile& tile, int64_t tree) {
#pragma GCC unroll 8
    for (int64_t gate = 0; gate < gates; ++gate)
      coefficients[gate] = reinterpret_cast<const float*>(tile.coefficients + gate * tile.shape.trees + tree);
  }

  /// From the leaves to all nodes.
  void run(Nodes& values) const {
#pragma GCC unroll 8
    for (int64_t gate = 0; gate < gates; ++gate) {
      const float* c = coefficients[gate];
      const Eight& a = values[2 * gate];
      values[leaves + gate] = (c[3] * a + c[2]) * values[2 * gate + 1] + (c[1] * a + c[0]);
    }
  }

  /// From the root's gradient to that of all nodes.
  void reverse(const Nodes& values, Nodes& deltas, Sums& sums) const {
#pragma GCC unroll 8
    for (int64_t gate = gates - 1; gate >= 0; --gate) {
      const float* c = coefficients[gate];
      const Eight& delta = deltas[leaves + gate];
      const Eight timesA = delta * values[2 * gate];
      const Eight timesB = delta * values[2 * gate + 1];
      sums[gate][0] += delta;
      sums[gate][1] += timesA;
      sums[gate][2] += timesB;
      sums[gate][3] += timesA * values[2 * gate + 1];
      deltas[2 * gate] = c[1] * delta + c[3] * timesB;
      deltas[2 * gate + 1] = c[2] * delta + c[3] * timesA;
    }
  }

  static void addTo(const TreeTile& tile, int64_t tree, const Sums& sums) {
#pragma GCC unroll 8
    for (int64_t gate = 0; gate < gates; ++gate)
      addSums(sums[gate], tile.coefficientGradients[gate * tile.shape.trees + tree]);
  }

  std::array<const float*, gates> coefficients;
};

/// Leaves that each read one wire.
template <int Depth>
struct FixedLeaves {
  static constexpr int depth = Depth;

  FixedLeaves(const TreeTile& tile, int64_t tree) : tile(tile) {
#pragma GCC unroll 8
    for (int64_t leaf = 0; leaf < 1 << Depth; ++leaf) wires[leaf] = tile.wires[leaf * tile.shape.trees + tree];
    if constexpr (Depth == 1) prefetch(std::min<int64_t>(tree + 8, tile.shape.trees - 1));
  }

  /// A wide layer's inputs do not fit in the nearer caches.
  void prefetch(int64_t tree) const {
    for (const int32_t wire : {tile.wires[tree], tile.wires[tile.shape.trees + tree]}) {
      __builtin_prefetch(&tile.inputs[wire].parts[0]);
      __builtin_prefetch(&tile.inputs[wire].parts[2]);
      if (!tile.inputGradients) continue;
      __builtin_prefetch(&tile.inputGradients[wire].parts[0], 1);
      __builtin_prefetch(&tile.inputGradients[wire].parts[2], 1);
    }
  }

  [[nodiscard]] const Eight& value(int leaf, int part) const { return tile.inputs[wires[leaf]].parts[part]; }

  void take(int leaf, int part, const Eight& delta) {
    if (tile.inputGradients) tile.inputGradients[wires[leaf]].parts[part] += delta;
  }

  void finish() {}

  const TreeTile& tile;
  std::array<int32_t, 1 << Depth> wires;
};

/// Two leaves that each are a weighted sum of candidates.
struct LearnedLeaves {
  static constexpr int depth = 1;

  LearnedLeaves(const TreeTile& tile, int64_t tree)
      : tile(tile), firsts{tree * tile.shape.candidates, (tile.shape.trees + tree) * tile.shape.candidates} {
    for (int candidate = 0; candidate < tile.shape.candidates; ++candidate) {
#pragma GCC unroll 2
      for (int leaf = 0; leaf < 2; ++leaf) {
        const Row& input = tile.inputs[tile.wires[firsts[leaf] + candidate]];
        const float weight = tile.weights[firsts[leaf] + candidate];
#pragma GCC unroll 4
        for (int part = 0; part < rowParts; ++part) values[leaf].parts[part] += weight * input.parts[part];
      }
    }
  }

  [[nodiscard]] const Eight& value(int leaf, int part) const { return values[leaf].parts[part]; }
  void take(int leaf, int part, const Eight& delta) { deltas[leaf].parts[part] = delta; }

  void finish() const {
#pragma GCC unroll 2
    for (int leaf = 0; leaf < 2; ++leaf) {
      for (int64_t at = firsts[leaf]; at < firsts[leaf] + tile.shape.candidates; at += 4) {
        addWeightGradients(at, deltas[leaf]);
        if (tile.inputGradients) addInputGradients(at, deltas[leaf]);
      }
    }
  }

  /// Each of these takes four candidates.
  void addWeightGradients(int64_t first, const Row& delta) const {
    Eight products[4];
#pragma GCC unroll 4
    for (int candidate = 0; candidate < 4; ++candidate) {
      const Row& input = tile.inputs[tile.wires[first + candidate]];
      products[candidate] = delta.parts[0] * input.parts[0];
#pragma GCC unroll 4
      for (int part = 1; part < rowParts; ++part) products[candidate] += delta.parts[part] * input.parts[part];
    }
    addSums(products, *reinterpret_cast<Four*>(tile.weightGradients + first));
  }

  void addInputGradients(int64_t first, const Row& delta) const {
    for (int64_t at = first; at < first + 4; ++at) {
      Row& gradient = tile.inputGradients[tile.wires[at]];
      const float weight = tile.weights[at];
#pragma GCC unroll 4
      for (int part = 0; part < rowParts; ++part) gradient.parts[part] += weight * delta.parts[part];
    }
  }

  const TreeTile& tile;
  std::array<int64_t, 2> firsts;
  Row values[2]{};
  Row deltas[2]{};
};

template <class Leaves>
void runDenseTrees(const TreeTile& given) {
  using Tree = SoftTree<Leaves::depth>;
  const TreeTile tile = given;  // No store can change a copy, so it stays in registers.
  Row total{};
  for (int64_t index = tile.firstTree; index < tile.endTree; ++index) {
    const Tree tree(tile, index);
    const Leaves leaves(tile, index);
#pragma GCC unroll 4
    for (int part = 0; part < rowParts; ++part) {
      typename Tree::Nodes values;
#pragma GCC unroll 8
      for (int leaf = 0; leaf < Tree::leaves; ++leaf) values[leaf] = leaves.value(leaf, part);
      tree.run(values);
      if (tile.shape.groups > 0)
        total.parts[part] += values[Tree::root];
      else
        tile.outputs[index].parts[part] = values[Tree::root];
    }
  }
  if (tile.shape.groups > 0) tile.outputs[tile.firstTree / (tile.shape.trees / tile.shape.groups)] = total;
}

template <class Leaves>
void reverseDenseTrees(const TreeTile& given) {
  using Tree = SoftTree<Leaves::depth>;
  const TreeTile tile = given;
  const int groupTrees = tile.shape.groups > 0 ? tile.shape.trees / tile.shape.groups : 1;
  const int64_t end = std::min(tile.endTree, tile.shape.outputs() * groupTrees);
  for (int64_t index = tile.firstTree; index < end; ++index) {
    const Tree tree(tile, index);
    const Row& cotangent = tile.cotangent[static_cast<int>(index) / groupTrees];
    Leaves leaves(tile, index);
    typename Tree::Sums sums{};
#pragma GCC unroll 4
    for (int part = 0; part < rowParts; ++part) {
      typename Tree::Nodes values;
      typename Tree::Nodes deltas;
#pragma GCC unroll 8
      for (int leaf = 0; leaf < Tree::leaves; ++leaf) values[leaf] = leaves.value(leaf, part);
      tree.run(values);
      deltas[Tree::root] = cotangent.parts[part];
      tree.reverse(values, deltas, sums);
#pragma GCC unroll 8
      for (int leaf = 0; leaf < Tree::leaves; ++leaf) leaves.take(leaf, part, deltas[leaf]);
    }
    leaves.finish();
    Tree::addTo(tile, index, sums);
  }
}

/// A tree that slides over a picture, and the inputs that it reads at the four places of one block.
class SlidingTree {
 public:
  using Tree = SoftTree<3>;
  static constexpr int corners = 4;

  SlidingTree(const TreeTile& tile, int64_t index) : tile_(tile), tree_(tile, index) {
    const TreeShape& shape = tile.shape;
    for (int64_t leaf = 0; leaf < Tree::leaves; ++leaf) {
      const int32_t wire = tile.wires[leaf * shape.trees + index];
      downs_[leaf] = wire / shape.channels / shape.field - shape.padding;
      rights_[leaf] = wire / shape.channels % shape.field - shape.padding;
      channels_[leaf] = wire % shape.channels;
    }
  }

  void moveTo(int row, int column) {
    const TreeShape& shape = tile_.shape;
    for (int corner = 0; corner < corners; ++corner) {
      const EightInts y = downs_ + (2 * row + corner / 2);
      const EightInts x = rights_ + (2 * column + corner % 2);
      const EightInts isInside = (y >= 0) & (y < shape.height) & (x >= 0) & (x < shape.width);
      inputs_[corner] = ((y * shape.width + x) * shape.channels + channels_) | ~isInside;
#pragma GCC unroll 8
      for (int leaf = 0; leaf < Tree::leaves; ++leaf)
        rows_[corner][leaf] = inputs_[corner][leaf] < 0 ? &padding : tile_.inputs + inputs_[corner][leaf];
    }
  }

  void run(int corner, int part, Tree::Nodes& values) const {
#pragma GCC unroll 8
    for (int leaf = 0; leaf < Tree::leaves; ++leaf) values[leaf] = rows_[corner][leaf]->parts[part];
    tree_.run(values);
  }

  void pool(int part, Eight& largest, EightInts& winners) const {
    Tree::Nodes values;
    run(0, part, values);
    largest = values[Tree::root];
    winners = EightInts{};
#pragma GCC unroll 4
    for (int corner = 1; corner < corners; ++corner) {
      run(corner, part, values);
      const EightInts wins = values[Tree::root] > largest;
      largest = wins ? values[Tree::root] : largest;
      winners = wins ? EightInts{} + corner : winners;
    }
  }

  /// Each case goes back through the tree once, with the leaves of the corner that won it.
  void reverse(int part, const Eight& cotangent, Tree::Sums& sums) const {
    Eight largest;
    EightInts winners;
    pool(part, largest, winners);
    Tree::Nodes values;
#pragma GCC unroll 8
    for (int leaf = 0; leaf < Tree::leaves; ++leaf) {
      values[leaf] = rows_[0][leaf]->parts[part];
#pragma GCC unroll 4
      for (int corner = 1; corner < corners; ++corner) {
        const Eight own = rows_[corner][leaf]->parts[part];
        values[leaf] = winners == corner ? own : values[leaf];
      }
    }
    tree_.run(values);
    Tree::Nodes deltas;
    deltas[Tree::root] = cotangent;
    tree_.reverse(values, deltas, sums);
    if (!tile_.inputGradients) return;
#pragma GCC unroll 4
    for (int corner = 0; corner < corners; ++corner) {
#pragma GCC unroll 8
      for (int leaf = 0; leaf < Tree::leaves; ++leaf) {
        if (const int32_t input = inputs_[corner][leaf]; input >= 0)
          tile_.inputGradients[input].parts[part] += winners == corner ? deltas[leaf] : Eight{};
      }
    }
  }

 private:
  static constexpr Row padding{};

  // Here the lanes are leaves.
  EightInts downs_{};
  EightInts rights_{};
  EightInts channels_{};
  EightInts inputs_[corners]{};  // -1 outside the picture.
  std::array<std::array<const Row*, Tree::leaves>, corners> rows_{};
  const TreeTile& tile_;
  Tree tree_;
};

void runSlidingTrees(const TreeTile& given) {
  const TreeTile tile = given;
  const int columns = tile.shape.outputWidth();
  for (int64_t index = tile.firstTree; index < tile.endTree; ++index) {
    SlidingTree tree(tile, index);
    for (int place = 0; place < tile.shape.places(); ++place) {
      tree.moveTo(place / columns, place % columns);
      Row& output = tile.outputs[int64_t{place} * tile.shape.trees + index];
      for (int part = 0; part < rowParts; ++part) {
        Eight largest;
        EightInts winners;
        tree.pool(part, largest, winners);
        output.parts[part] = largest;
      }
    }
  }
}

void reverseSlidingTrees(const TreeTile& given) {
  const TreeTile tile = given;
  const int columns = tile.shape.outputWidth();
  for (int64_t index = tile.firstTree; index < tile.endTree; ++index) {
    SlidingTree tree(tile, index);
    SlidingTree::Tree::Sums sums{};
    for (int place = 0; place < tile.shape.places(); ++place) {
      tree.moveTo(place / columns, place % columns);
      const Row& cotangent = tile.cotangent[int64_t{place} * tile.shape.trees + index];
      for (int part = 0; part < rowParts; ++part) tree.reverse(part, cotangent.parts[part], sums);
    }
    SlidingTree::Tree::addTo(tile, index, sums);
  }
}

template <class Leaves>
TileKernels denseKernels() {
  return {cpu::vectorised<runDenseTrees<Leaves>>(), cpu::vectorised<reverseDenseTrees<Leaves>>()};
}

}  // namespace

TileKernels tileKernelsFor(const TreeShape& shape) {
  if (shape.slides) return {cpu::vectorised<runSlidingTrees>(), cpu::vectorised<reverseSlidingTrees>()};
  if (shape.candidates > 1) return denseKernels<LearnedLeaves>();
  return shape.depth == 1 ? denseKernels<FixedLeaves<1>>() : denseKernels<FixedLeaves<3>>();
}

}  // namespace kiln::network
