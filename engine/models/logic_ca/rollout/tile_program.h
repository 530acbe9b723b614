#pragma once

#include <array>

#include "engine/models/logic_ca/model/wiring.h"

namespace kiln::logic_ca {

/// A rule's gates in the order in which the CPU takes a tile of cells through them.
///
/// Within a layer, gates follow trails: one gate's second input is the next one's first. That input and its gradient
/// then stay in registers, which halves the memory traffic of both passes. Where the update's rows need
/// not be kept, a gate writes to the row that was read last, which is in the first-level cache.
struct TileProgram {
  struct Gate {
    int32_t a, b, out;  ///< Rows, within the layer's inputs and outputs.
    bool startsTrail, endsTrail;
    bool addsToA, addsToB;  ///< False for the first write to that input's gradient, which saves zeroing it.
  };
  struct Layer {
    int begin;  ///< Its first gate.
    int width;
    std::vector<int> unread;  ///< The rows of the inputs whose gradient is 0.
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
  std::vector<Gate> valueGates;     ///< The same, with the update's values in rows that are used over and over.
  std::vector<Gate> gradientGates;  ///< And with their gradients in such rows.
  std::vector<Origin> origins;
  std::vector<Layer> perceive;  ///< [kernel, layer]
  std::vector<Layer> update;
  int kernelRows = 0;  ///< The widths of one kernel's layers together.
  int updateRows = 0;
  int widest = 0;        ///< Of any layer, and of the update's inputs.
  int valueRows = 0;     ///< How many rows `valueGates` use. The update's inputs are the first.
  int gradientRows = 0;  ///< How many `gradientGates` use between the update's first layer and its last.

 private:
  Layer addLayer(std::span<const Wire> wires, int inputs, int firstGate);
  void reuseValueRows();
  void reuseGradientRows();
};

}  // namespace kiln::logic_ca
