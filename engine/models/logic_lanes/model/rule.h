#pragma once

#include "engine/gates/gate_automaton.h"

namespace kiln::logic_lanes {

/// A whole automaton as layers of hard gates, which is what a model file's `lanes` tensors hold. The last layer is the
/// next state. Wire n C + c reads channel c of neighbour n, and wire 9 C + j reads gate j of the layer before.
struct Rule final : GateAutomaton {
  using Layer = std::vector<std::array<int, 2>>;

  /// Lays a circuit out in layers, with gates that pass a value on where it skips one.
  static Rule of(const Netlist& circuit);
  /// Throws InputError, naming what is wrong, unless the file holds a sound automaton.
  static Rule fromFile(const TensorFile& file);
  [[nodiscard]] TensorFile toFile() const;

  [[nodiscard]] int channels() const override { return static_cast<int>(layers.back().size()); }
  [[nodiscard]] Netlist wiredNetlist(int wanted) const override;

  std::vector<Layer> layers;
};

}  // namespace kiln::logic_lanes
