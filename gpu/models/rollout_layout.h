#pragma once

#include "engine/models/logic_ca/rollout.h"
#include "gpu/kernel.h"

namespace kiln::gpu {

/// How a rule is laid out in one workgroup's memory, counted in slots of `lanes` floats.
/// Perception runs in rounds, each on `chunk` channels, as one wide circuit of [channel, gate, kernel].
struct RolloutLayout {
  struct Layer {
    bool perceives;
    int width;
    int inputs;
    int firstGate;
    int kernelWidth;
    int firstSum;
    std::vector<Wire> wires;

    /// Which of the rule's gates is at a position.
    [[nodiscard]] int gateAt(int position, int kernels) const {
      return firstGate + (perceives ? position % kernels * kernelWidth + position / kernels % kernelWidth : position);
    }
  };

  RolloutLayout(const logic_ca::RolloutShape& shape, const GpuLimits& limits);

  const logic_ca::Wiring* wiring;
  int threads;
  int lanes = 1;
  int chunk = 1;
  bool inSharedMemory = false;
  std::vector<Layer> perceive;
  std::vector<Layer> update;
  int sums = 0;  ///< The positions of all layers together.

  // The neighbourhoods are at slot 0.
  [[nodiscard]] int updateInputs() const { return wiring->channels * neighbourhood; }
  [[nodiscard]] int outputGradient() const { return updateInputs() + wiring->updateInputs(); }
  [[nodiscard]] int keptGradient() const { return outputGradient() + wiring->channels; }
  [[nodiscard]] int zero() const { return keptGradient() + wiring->channels; }
  /// Two halves that forward layers take in turns, and that a backward layer fills with its inputs' gradients.
  [[nodiscard]] int exchange(int half = 0) const { return zero() + 1 + half * widest(); }
  [[nodiscard]] int slots() const { return exchange(2); }

 private:
  [[nodiscard]] int widest() const;
  [[nodiscard]] int widestKernels() const;
  void chooseSizes(int64_t cells, const GpuLimits& limits);
};

}  // namespace kiln::gpu
