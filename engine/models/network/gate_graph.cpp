#include "engine/models/network/gate_graph.h"

#include <cmath>
#include <numeric>

namespace kiln::network {

logic_ca::Rule gatesOf(const Net& net, Device& device) {
  auto wiring = std::make_shared<logic_ca::Wiring>();
  std::vector<float> logits;
  for (const Net::Logic& logic : net.logic()) {
    const Array wires = device.read(logic.layer->wires);
    const Array own = device.read(logic.layer->logits);
    const auto gates = static_cast<int>(own.shape()[0]);
    auto& layer = wiring->update.emplace_back(
        logic_ca::Wiring::Layer{static_cast<int>(logits.size() / gateOperations), logic.inputs, gates, {}});
    for (int gate = 0; gate < gates; ++gate) layer.wires.push_back({wires.ints()[gate], wires.ints()[gates + gate]});
    logits.insert(logits.end(), own.floats().begin(), own.floats().end());
  }
  logic_ca::Rule rule;
  rule.wiring = wiring;
  rule.setLogits(Array({std::ssize(logits) / gateOperations, gateOperations}, logits));
  return rule;
}

std::shared_ptr<const logic_ca::GradientProbe> gateGradients(const supervised::WeightProbe& weights) {
  const auto norm = [](std::span<const float> values) {
    return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
  };
  auto probe = std::make_shared<logic_ca::GradientProbe>();
  std::vector<float> all;
  for (const supervised::WeightProbe::Entry& entry : weights.entries) {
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

}  // namespace kiln::network
