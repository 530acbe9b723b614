#pragma once

#include <array>

#include "engine/models/logic_ca/model/wiring.h"

namespace kiln::logic_ca {

/// A rule's gates in the order in which the CPU takes a tile of cells through them.
///
/// Within a layer, gates follow trails: one gate's second input is the next one's first. That input and its gradient
/// then stay in registers, which halves the memory traffic of both passes.
struct TileProgram {
  struct Gate {
    int32_t a, b, out;  ///< Rows, within the layer's inputs and outputs.
    bool startsTrail, endsTrail;
    bool addsToA, addsToB;  ///< False for the first write to that input's gradient, which saves zeroing it.
  };
  struct Layer {
    int begin;  ///< Its first gate.
    int width;
    std::vector<int> unread;  ///< Inputs whose gradient is 0.
  };
  /// Which of the wiring's gates one of these is, and whether its inputs were swapped to follow the trail.
  struct Origin {
    int gate;
    bool swapped;
  };

  explicit TileProgram(const Wiring& wiring);

  int channels;
  int kernels;
  int perceiveDepth;
  int updateInputs;
  std::vector<Gate> gates;
  std::vector<Origin> origins;
  std::vector<Layer> perceive;  ///< [kernel, layer]
  std::vector<Layer> update;
  int kernelRows = 0;  ///< The widths of one kernel's layers together.
  int updateRows = 0;
  int widest = 0;  ///< Of any layer, and of the update's inputs.

 private:
  Layer addLayer(std::span<const Wire> wires, int inputs, int firstGate);
};

}  // namespace kiln::logic_ca
