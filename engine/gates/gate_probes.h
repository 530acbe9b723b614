#pragma once

#include "engine/gates/gate_graph.h"
#include "engine/train/probes.h"
#include "engine/train/task.h"

namespace kiln {

struct GateProbe final : Probe {
  static constexpr const char* name = "gates";
  explicit GateProbe(GateGraph probed);

  GateGraph graph;
  std::vector<float> confidence;  ///< The probability of each gate's likeliest operation.
  std::array<int, gateOperations> operationCounts{};
  int changed = 0;  ///< Gates that no longer pass their first input, as all do at the start.
  int active = 0;   ///< Gates that pass neither input.

  [[nodiscard]] int gates() const { return static_cast<int>(confidence.size()); }
  /// The gate that has turned furthest from its operation in an earlier probe, or else from passing its first input.
  [[nodiscard]] int mostChanged(const GateProbe* earlier) const;
  [[nodiscard]] std::span<const float> logitsOf(int gate) const;
  [[nodiscard]] std::array<double, gateOperations> probabilitiesOf(int gate) const;
};

/// The gradient on the next iteration's batch, before it is clipped or normalised.
struct GradientProbe final : Probe {
  static constexpr const char* name = "gradients";

  /// From the gradients of the parameters that are a layer's logits.
  static std::shared_ptr<const GradientProbe> of(const WeightProbe& weights);

  Array logits;                 ///< [gates, 16]
  std::vector<float> byGate;    ///< Norms.
  std::vector<double> byLayer;  ///< By the layers of the gate graph.
  std::vector<double> byStep;   ///< The norm of the gradient at each state.
  /// |Σ g| / Σ |g| over cells and steps, for the gates' coefficients. Near 0, the cells pull against each other.
  double agreement = 0;
};

}  // namespace kiln
