#include "engine/gates/gate_probes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/tensor/float_math.h"

namespace kiln::logic_ca {

GateProbe::GateProbe(Rule probed) : rule(std::move(probed)), confidence(rule.operations.size()) {
  for (int gate = 0; gate < gates(); ++gate) {
    confidence[gate] = static_cast<float>(std::ranges::max(probabilitiesOf(gate)));
    ++operationCounts.at(rule.operations[gate]);
  }
  changed = gates() - operationCounts[passA];
  active = rule.activeGates();
}

std::span<const float> GateProbe::logitsOf(int gate) const {
  return rule.logits.floats().subspan(static_cast<size_t>(gate) * gateOperations, gateOperations);
}

std::array<double, gateOperations> GateProbe::probabilitiesOf(int gate) const {
  const std::span<const float> logits = logitsOf(gate);
  const float largest = std::ranges::max(logits);
  std::array<double, gateOperations> weights{};
  std::ranges::transform(logits, weights.begin(), [&](float logit) { return float_math::exp(logit - largest); });
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weights;
}

}  // namespace kiln::logic_ca
