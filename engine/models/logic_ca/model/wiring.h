#pragma once

#include <vector>

#include "engine/base/grid.h"
#include "engine/nn/gates.h"

namespace kiln::logic_ca {

/// The fixed structure of an automaton's rule.
///
/// Each of K kernels is a small layered circuit from a 3×3 neighbourhood to S outputs, and runs on every channel.
/// The update circuit reads the cell's own C channels and then, at C + (c S + s) K + k, output s of kernel k on
/// channel c. Its last layer is the next state.
///
/// Gates are numbered through the perception layers, each as [kernel, gate], and then through the update layers.
struct Wiring {
  struct Layer {
    int firstGate;
    int inputs;
    int width;                ///< Of one kernel, in a perception layer.
    std::vector<Wire> wires;  ///< One for each gate.
    bool operator==(const Layer&) const = default;
  };

  int channels = 0;
  int kernels = 0;
  std::vector<Layer> perceive;
  std::vector<Layer> update;

  /// Perception layers come first.
  void addPerceiveLayer(std::vector<Wire> wires);
  void addUpdateLayer(std::vector<Wire> wires);

  [[nodiscard]] int gateCount() const;
  [[nodiscard]] int kernelOutputs() const { return perceive.back().width; }
  [[nodiscard]] int updateInputs() const { return channels * (1 + kernelOutputs() * kernels); }
  [[nodiscard]] int updateInput(int channel, int kernel, int output) const {
    return channels + (channel * kernelOutputs() + output) * kernels + kernel;
  }
  bool operator==(const Wiring&) const = default;
};

}  // namespace kiln::logic_ca
