#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/nn/gates.h"

namespace kiln {

/// The operation of each gate's largest logit. The logits are [gates, 16].
std::vector<uint8_t> hardOperations(const Array& logits);

/// How many gates pass neither of their inputs through.
int activeGates(std::span<const uint8_t> operations);

/// The trained gates of any model, layer by layer, for those who show them. Gates are numbered through the layers.
struct GateGraph {
  struct Layer {
    std::string name;  ///< Short, such as "U3".
    int firstGate;
    int gates;
    int kernels = 0;  ///< How many circuits of equal size lie side by side in it; 0 if it is not divided.
  };

  /// What one wire reads.
  struct Source {
    std::string name;
    std::optional<int> gate{};
  };

  std::vector<Layer> layers;
  Array logits;  ///< [gates, 16]
  std::vector<uint8_t> operations;
  /// For a gate by its layer and its place in that.
  std::function<std::array<Source, 2>(int layer, int index)> sourcesOf;
};

}  // namespace kiln
