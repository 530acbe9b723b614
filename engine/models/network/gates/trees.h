#pragma once

#include "engine/tensor/tensor.h"

namespace kiln::network {

/// A layer of binary trees of gates. A plain layer of gates is trees of depth 1 on a picture of a single pixel.
///
/// A tree's nodes are its leaves and then its gates, and gate j reads the nodes 2j and 2j + 1. A wire is the number of
/// an input within the field: (row × field + column) × channels + channel.
struct TreeShape {
  int trees = 1;
  int depth = 1;       ///< 1 or 3.
  int channels = 1;    ///< The inputs at each pixel.
  int candidates = 1;  ///< If more, a multiple of 8: each leaf is the weighted sum of so many wires. For depth 1 alone.
  /// Whether each tree slides over a picture, and gives the largest of each 2×2 block of results. For depth 3 alone.
  bool slides = false;
  int height = 1;
  int width = 1;
  int field = 1;
  int padding = 0;
  /// If not 0, the outputs are the sums of so many equal stretches of the trees, which must not slide. Trees that are
  /// left over count for nothing.
  int groups = 0;

  [[nodiscard]] int leaves() const { return 1 << depth; }
  [[nodiscard]] int64_t gates() const { return int64_t{trees} * (leaves() - 1); }
  [[nodiscard]] int64_t wires() const { return int64_t{trees} * leaves() * candidates; }
  [[nodiscard]] int64_t fieldInputs() const { return int64_t{field} * field * channels; }
  [[nodiscard]] int64_t inputs() const { return int64_t{height} * width * channels; }
  [[nodiscard]] int outputHeight() const { return slides ? (height + 2 * padding - field + 1) / 2 : 1; }
  [[nodiscard]] int outputWidth() const { return slides ? (width + 2 * padding - field + 1) / 2 : 1; }
  [[nodiscard]] int places() const { return outputHeight() * outputWidth(); }
  [[nodiscard]] int64_t outputs() const { return groups > 0 ? groups : int64_t{places()} * trees; }
};

/// The inputs of `GateTrees`, in order, and the last of `GateTreesGradient`.
enum TreeOperand : uint8_t {
  TreeInputs,        ///< [tiles, inputs, tileCases]
  TreeCoefficients,  ///< [gates, 4], with gate j of tree t at j × trees + t.
  TreeWires,         ///< [leaves, trees, candidates]
  TreeWeights,       ///< Of the same shape. Without candidates, anything.
  TreeReaders,       ///< `readersOf` the wires.
  TreeCotangent,
};

/// Soft gates on a batch in tiles, to [tiles, outputs, tileCases]. Outputs are in the order of places, and then trees.
class GateTrees final : public Op {
 public:
  /// Without `passesGradient`, the inputs get none, which saves most of the way back.
  GateTrees(TreeShape shape, bool passesGradient) : shape_(shape), passesGradient_(passesGradient) {}

  [[nodiscard]] const TreeShape& shape() const { return shape_; }
  [[nodiscard]] std::string name() const override { return "gateTrees"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;
  [[nodiscard]] Gradients vjp(const Backward& pass) const override;

 private:
  TreeShape shape_;
  bool passesGradient_;
};

/// Gives the gradients of the coefficients, the weights and the inputs; either of the last two may be empty. It runs
/// the trees again, and of a 2×2 block the first that is largest gets all the gradient.
class GateTreesGradient final : public Op {
 public:
  GateTreesGradient(TreeShape shape, bool passesGradient) : shape_(shape), passesGradient_(passesGradient) {}

  [[nodiscard]] const TreeShape& shape() const { return shape_; }
  [[nodiscard]] bool passesGradient() const { return passesGradient_; }
  [[nodiscard]] std::string name() const override { return "gateTreesGradient"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;

 private:
  TreeShape shape_;
  bool passesGradient_;
};

/// Where each channel's list starts, and where the last ends; and then those lists, of the places among the wires that
/// read the channel. A GPU gathers the inputs' gradient through them, so that its sums have a fixed order.
Array readersOf(const Array& wires, int channels);

/// (logits, hardness) to the weights of candidates, along the last axis: soft + hardness × (hard - soft), where soft is
/// the softmax and hard is 1 at the first largest. The gradient is that of the softmax.
class BlendWires final : public Op {
 public:
  [[nodiscard]] std::string name() const override { return "blendWires"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;
  [[nodiscard]] Gradients vjp(const Backward& pass) const override;
};

/// (logits, the gradient at the weights) to the gradient at the logits.
class BlendWiresGradient final : public Op {
 public:
  [[nodiscard]] std::string name() const override { return "blendWiresGradient"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override {
    return {inputs[0]};
  }
};

inline constexpr int mostCandidates = 64;

}  // namespace kiln::network
