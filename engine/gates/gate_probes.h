#pragma once

#include "engine/models/logic_ca/model/rule.h"
#include "engine/train/task.h"

namespace kiln::logic_ca {

/// The soft and the hard automaton, from one fixed start.
struct RolloutProbe final : Probe {
  static constexpr const char* name = "rollout";

  Array target;  ///< [scored channels, height, width]
  Array soft;    ///< [steps + 1, scored channels, height, width]
  Array hard;
};

struct GateProbe final : Probe {
  static constexpr const char* name = "gates";

  explicit GateProbe(Rule probed);

  Rule rule;
  std::vector<float> confidence;  ///< The probability of each gate's likeliest operation.
  std::array<int, gateOperations> operationCounts{};
  int changed = 0;  ///< Gates that no longer pass their first input, as all do at the start.
  int active = 0;   ///< Gates that pass neither input.

  [[nodiscard]] int gates() const { return static_cast<int>(confidence.size()); }
  [[nodiscard]] std::span<const float> logitsOf(int gate) const;
  [[nodiscard]] std::array<double, gateOperations> probabilitiesOf(int gate) const;
};

/// The gradient on the next iteration's batch, before it is clipped or normalised.
struct GradientProbe final : Probe {
  static constexpr const char* name = "gradients";

  Array logits;                 ///< [gates, 16]
  std::vector<float> byGate;    ///< Norms.
  std::vector<double> byLayer;  ///< The perception layers, then the update layers.
  std::vector<double> byStep;   ///< The norm of the gradient at each state.
  /// |Σ g| / Σ |g| over cells and steps, for the gates' coefficients. Near 0, the cells pull against each other.
  double agreement = 0;
};

}  // namespace kiln::logic_ca
