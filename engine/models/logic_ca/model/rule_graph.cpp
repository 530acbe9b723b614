#include <fmt/format.h>

#include "engine/base/numbers.h"
#include "engine/models/logic_ca/model/rule.h"

namespace kiln::logic_ca {
namespace {

using Source = GateGraph::Source;

Source perceptionSource(const Wiring& wiring, int layer, int kernel, int input) {
  constexpr std::array directions{"up left", "up",        "up right", "left",      "the cell itself",
                                  "right",   "down left", "down",     "down right"};
  if (layer == 0) return {directions.at(input)};
  const Wiring::Layer& before = wiring.perceive[layer - 1];
  return {fmt::format("P{}, gate {}", layer, input), before.firstGate + kernel * before.width + input};
}

Source updateSource(const Wiring& wiring, int layer, int input) {
  if (layer > 0) return {fmt::format("U{}, gate {}", layer, input), wiring.update[layer - 1].firstGate + input};
  if (input < wiring.channels) return {fmt::format("own channel {}", input)};
  const Wiring::Layer& last = wiring.perceive.back();
  const int seen = input - wiring.channels;
  const int kernel = seen % wiring.kernels;
  const int output = seen / wiring.kernels % last.width;
  const int channel = seen / wiring.kernels / last.width;
  return {fmt::format("kernel {} on channel {}", kernel, channel), last.firstGate + kernel * last.width + output};
}

std::array<Source, 2> sourcesIn(const Wiring& wiring, int layer, int index) {
  const int updateLayer = layer - countOf(wiring.perceive);
  if (updateLayer >= 0) {
    const Wire wire = wiring.update[updateLayer].wires[index];
    return {updateSource(wiring, updateLayer, wire.a), updateSource(wiring, updateLayer, wire.b)};
  }
  const Wire wire = wiring.perceive[layer].wires[index];
  const int kernel = index / wiring.perceive[layer].width;
  return {perceptionSource(wiring, layer, kernel, wire.a), perceptionSource(wiring, layer, kernel, wire.b)};
}

}  // namespace

GateGraph Rule::graph() const {
  std::vector<GateGraph::Layer> layers;
  for (size_t i = 0; i < wiring->perceive.size(); ++i) {
    const Wiring::Layer& layer = wiring->perceive[i];
    layers.push_back({fmt::format("P{}", i + 1), layer.firstGate, countOf(layer.wires), wiring->kernels});
  }
  for (size_t i = 0; i < wiring->update.size(); ++i)
    layers.push_back({fmt::format("U{}", i + 1), wiring->update[i].firstGate, wiring->update[i].width});
  return {std::move(layers), logits, operations,
          [own = wiring](int layer, int index) { return sourcesIn(*own, layer, index); }};
}

}  // namespace kiln::logic_ca
