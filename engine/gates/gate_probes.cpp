#include "engine/gates/gate_probes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/tensor/float_math.h"

namespace kiln {

std::shared_ptr<const GradientProbe> GradientProbe::of(const WeightProbe& weights) {
  const auto norm = [](std::span<const float> values) {
    return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
  };
  auto probe = std::make_shared<GradientProbe>();
  std::vector<float> all;
  for (const WeightProbe::Entry& entry : weights.entries) {
    if (!entry.name.ends_with(".logits")) continue;
    const std::span<const float> own = entry.gradient.floats();
    all.insert(all.end(), own.begin(), own.end());
    probe->byLayer.push_back(norm(own));
    for (size_t at = 0; at < own.size(); at += gateOperations)
      probe->byGate.push_back(static_cast<float>(norm(own.subspan(at, gateOperations))));
  }
  probe->logits = Array({std::ssize(probe->byGate), gateOperations}, all);
  return probe;
}

int GateProbe::mostChanged(const GateProbe* earlier) const {
  const bool compares =
      earlier != nullptr && earlier->gates() == gates() && earlier->graph.operations != graph.operations;
  const auto lead = [&](int gate) {
    return std::ranges::max(logitsOf(gate)) - logitsOf(gate)[compares ? earlier->graph.operations[gate] : passA];
  };
  int most = 0;
  for (int gate = 1; gate < gates(); ++gate) most = lead(gate) > lead(most) ? gate : most;
  return most;
}

GateProbe::GateProbe(GateGraph probed) : graph(std::move(probed)), confidence(graph.operations.size()) {
  for (int gate = 0; gate < gates(); ++gate) {
    confidence[gate] = static_cast<float>(std::ranges::max(probabilitiesOf(gate)));
    ++operationCounts.at(graph.operations[gate]);
  }
  changed = gates() - operationCounts[passA];
  active = activeGates(graph.operations);
}

std::span<const float> GateProbe::logitsOf(int gate) const {
  return graph.logits.floats().subspan(static_cast<size_t>(gate) * gateOperations, gateOperations);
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

}  // namespace kiln
