#pragma once

#include "engine/compile/device.h"
#include "engine/models/network/gates/trees.h"
#include "engine/models/network/plan.h"
#include "engine/models/supervised/net.h"
#include "engine/nn/gates.h"

namespace kiln::network {

/// One hard gate of a plain layer, which reads the outputs of the layer before.
struct HardGate {
  Wire wire;
  uint8_t operation;
};
using HardLayer = std::vector<HardGate>;

/// The variables of a layer of gates: plain, with learned wiring, or in trees. It works on a batch in tiles.
class GateLayer {
 public:
  /// - passesGradient: whether anything before it learns
  GateLayer(const TreeShape& shape, bool passesGradient, Random& random);

  /// With `groups`, each gives their sums.
  [[nodiscard]] Tensor soft(const Tensor& tiles, const Tensor& hardness, int groups) const;
  [[nodiscard]] Tensor hard(const Tensor& tiles, int groups) const;

  void visit(const Module::Visitor& visitor) const;
  /// Must follow any change of the wires. Throws InputError, naming the source, if they are out of range.
  void noteWires(Device& device, const std::string& source) const;

  [[nodiscard]] const TreeShape& shape() const { return shape_; }
  [[nodiscard]] const Variable& logits() const { return logits_; }
  [[nodiscard]] bool learnsWires() const { return wireLogits_.has_value(); }
  /// Puts new candidates in the place of each leaf's weaker half. On a picture, half of those lie near its best.
  [[nodiscard]] std::vector<Update> redraw(const Extent& input, const supervised::MomentsOf& momentsOf,
                                           const RandomKey& key) const;

  /// [leaves, trees]: the wire that each leaf has chosen.
  [[nodiscard]] Array chosenWires(Device& device) const;
  /// The same function as plain layers, with each tree written out at every place, and pooling as OR gates.
  [[nodiscard]] std::vector<HardLayer> unrolled(Device& device) const;

 private:
  [[nodiscard]] Tensor chosen() const;

  TreeShape shape_;
  bool passesGradient_;
  Variable wires_;
  Variable logits_;
  std::optional<Variable> wireLogits_;
  Variable readers_;  // It follows from the wires, and so is not stored.
};

}  // namespace kiln::network
