#include "engine/models/network/gates/trees.h"
#include "engine/models/supervised/tiles.h"
#include "tests/engine/tensor/op_cases.h"

namespace kiln::test {
namespace {

using network::TreeShape;

/// Trees on one case. The operands are the inputs, the coefficients and perhaps the weights.
struct PlainTrees {
  const TreeShape& shape;
  const Array& wires;
  Plains operands;
  int64_t tile;
  int64_t lane;

  [[nodiscard]] double leaf(int64_t tree, int64_t node, int y, int x) const {
    double total = 0;
    for (int candidate = 0; candidate < shape.candidates; ++candidate) {
      const int wire = wires.ints()[(node * shape.trees + tree) * shape.candidates + candidate];
      const int row = y + wire / shape.channels / shape.field - shape.padding;
      const int column = x + wire / shape.channels % shape.field - shape.padding;
      if (row < 0 || row >= shape.height || column < 0 || column >= shape.width) continue;
      const double weight = shape.candidates > 1 ? operands[2][{node, tree, candidate}] : 1;
      total +=
          weight * operands[0][{tile, (row * shape.width + column) * shape.channels + wire % shape.channels, lane}];
    }
    return total;
  }

  [[nodiscard]] double root(int64_t tree, int y, int x) const {
    std::vector<double> nodes;
    nodes.reserve(2 * static_cast<size_t>(shape.leaves()));
    for (int node = 0; node < shape.leaves(); ++node) nodes.push_back(leaf(tree, node, y, x));
    for (int64_t gate = 0; gate + 1 < shape.leaves(); ++gate) {
      const double* c = &operands[1].values[4 * (gate * shape.trees + tree)];
      const double a = nodes[2 * gate];
      const double b = nodes[2 * gate + 1];
      nodes.push_back(c[0] + c[1] * a + c[2] * b + c[3] * a * b);
    }
    return nodes.back();
  }

  [[nodiscard]] double output(int64_t index) const {
    if (shape.groups > 0) {
      const int each = shape.trees / shape.groups;
      double total = 0;
      for (int64_t tree = index * each; tree < (index + 1) * each; ++tree) total += root(tree, 0, 0);
      return total;
    }
    const auto place = static_cast<int>(index / shape.trees);
    double largest = -INFINITY;
    for (int corner = 0; corner < (shape.slides ? 4 : 1); ++corner) {
      largest = std::max(largest, root(index % shape.trees, 2 * (place / shape.outputWidth()) + corner / 2,
                                       2 * (place % shape.outputWidth()) + corner % 2));
    }
    return largest;
  }
};

/// Without `passes`, the inputs are whole numbers, which have no gradient.
void addTreeCase(std::vector<OpCase>& cases, const std::string& name, const TreeShape& shape, int64_t tiles,
                 bool passes) {
  using supervised::tileCases;
  Array wires({DType::I32, {shape.leaves(), shape.trees, shape.candidates}});
  Random random(5);
  for (int32_t& wire : wires.ints()) wire = random.below(static_cast<int>(shape.fieldInputs()));
  const Shape inputs{tiles, shape.inputs(), tileCases};
  std::vector<Operand> operands{passes ? Operand{inputs, 0, 1} : integers(inputs, 0, 2), {{shape.gates(), 4}, -1, 1}};
  if (shape.candidates > 1) operands.push_back({wires.shape(), 0, 0.2F});
  cases.push_back({name, operands,
                   [=](Tensors x) {
                     return makeOp<network::GateTrees>({cast(x[0], DType::F32), x[1], constant(wires), x.back(),
                                                        constant(network::readersOf(wires, shape.channels))},
                                                       shape, passes);
                   },
                   [=](Plains x) {
                     return Plain({tiles, shape.outputs(), tileCases},
                                  [&](const Index& i) { return PlainTrees{shape, wires, x, i[0], i[2]}.output(i[1]); });
                   }});
}

void addWireBlendCase(std::vector<OpCase>& cases, int64_t leaves, int64_t candidates, double hardness) {
  const auto plain = [=](Plains x, const Index& i) {
    const std::span logits = std::span(x[0].values).subspan(i[0] * candidates, candidates);
    double total = 0;
    for (const double logit : logits) total += std::exp(logit);
    const bool isChosen = std::ranges::max_element(logits) - logits.begin() == i[1];
    return std::lerp(std::exp(logits[i[1]]) / total, isChosen ? 1.0 : 0.0, hardness);
  };
  cases.push_back({"blendWires of " + std::to_string(candidates),
                   {{{leaves, candidates}, -4, 4}},
                   [=](Tensors x) { return makeOp<network::BlendWires>({x[0], hardness}); },
                   [=](Plains x) { return Plain(x[0].shape, [&](const Index& i) { return plain(x, i); }); },
                   hardness == 0});
}

}  // namespace

void addGateTreeCases(std::vector<OpCase>& cases) {
  addTreeCase(cases, "plain gates", {.trees = 37, .channels = 11}, 2, true);
  addTreeCase(cases, "plain gates in many tiles", {.trees = 3, .channels = 5, .groups = 3}, 11, true);
  addTreeCase(cases, "wide groups of gates", {.trees = 275, .channels = 9, .groups = 2}, 1, false);
  addTreeCase(cases, "learned wiring", {.trees = 9, .channels = 13, .candidates = 24}, 2, true);
  addTreeCase(cases, "learned wiring on bits", {.trees = 35, .channels = 13, .candidates = 8, .groups = 3}, 2, false);
  addTreeCase(cases, "a forest", {.trees = 11, .depth = 3, .channels = 19, .groups = 2}, 2, true);
  addTreeCase(
      cases, "padded trees",
      {.trees = 3, .depth = 3, .channels = 2, .slides = true, .height = 5, .width = 4, .field = 3, .padding = 1}, 2,
      true);
  addTreeCase(cases, "trees on bits", {.trees = 2, .depth = 3, .slides = true, .height = 6, .width = 9, .field = 4}, 1,
              false);
  addWireBlendCase(cases, 300, 24, 0);
  addWireBlendCase(cases, 7, 16, 0.75);
}

}  // namespace kiln::test
