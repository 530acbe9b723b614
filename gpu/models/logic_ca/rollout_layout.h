#pragma once

#include <vector>

#include "engine/models/logic_ca/rollout/rollout.h"
#include "gpu/kernel.h"

namespace kiln::gpu {

/// How one pass of a rule is laid out on a workgroup's threads, and in its memory of slots of `lanes` floats.
///
/// Gates have positions in rows, with a thread for each column. A thread keeps one set of registers for each row, so
/// narrow layers share rows. Perception runs in rounds on `chunk` channels. Within a round, a layer takes as many
/// channels side by side as fill a row, and the rest in turns.
struct RolloutLayout {
  enum class Pass : uint8_t { Forward, Backward };

  /// So many workgroups keep any GPU busy.
  static constexpr int busyGroups = 512;

  struct Layer {
    int first;   ///< Its first position.
    int width;   ///< Its gates, for one channel.
    int inputs;  ///< For one channel.
    int across = 1;
    int turns = 1;

    [[nodiscard]] int positions() const { return across * width; }
    [[nodiscard]] int outputs() const { return turns * positions(); }
  };

  RolloutLayout(const logic_ca::RolloutShape& shape, const GpuLimits& limits, Pass pass);

  const logic_ca::Wiring* wiring;
  int threads;
  bool backward;
  bool hasFewRegisters;  ///< A thread then takes fewer cells and turns at once, and reads the tables later.
  int lanes = 1;
  int chunk = 1;
  bool inSharedMemory = false;
  /// The blocks of `lanes` cells that a workgroup takes one after another, with its sums in registers or, going
  /// forward, its gates.
  int visits = 1;
  std::vector<Layer> perceive;
  std::vector<Layer> update;
  std::vector<int32_t> gates;  ///< The rule's gate at each position.
  std::vector<Wire> wires;     ///< For each position, counted from the layer's first input in the first turn.

  [[nodiscard]] int rows() const { return (update.back().first + update.back().width + threads - 1) / threads; }
  [[nodiscard]] int banks() const { return 32 / lanes; }

  // The neighbourhoods are at slot 0.
  [[nodiscard]] int outputGradient() const { return wiring->channels * neighbourhood; }
  [[nodiscard]] int fired() const { return outputGradient() + wiring->channels; }
  [[nodiscard]] int updateInputs() const { return fired() + 1; }
  /// What each neighbour sent back. It is added up before any layer runs, and so it lies where they write.
  [[nodiscard]] int received() const { return updateInputs() + wiring->channels; }
  /// Two parts that forward layers take in turns, and that a backward layer fills with its inputs' gradients.
  [[nodiscard]] int exchange(int part = 0) const;
  [[nodiscard]] int zero() const;
  [[nodiscard]] int slots() const { return zero() + 1; }

 private:
  [[nodiscard]] int widest(int parity) const;
  void chooseSizes(int64_t cells, const GpuLimits& limits);
  void placeLayers();
  void placeGates();
};

}  // namespace kiln::gpu
