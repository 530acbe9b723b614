#include "engine/models/network/gates/graph.h"

#include <fmt/format.h>

namespace kiln::network {
namespace {

struct ShownLayer {
  GateGraph::Layer place;
  TreeShape shape;
  Array wires;
  bool readsGates;  ///< Other kinds of layer may lie between two of gates.

  [[nodiscard]] GateGraph::Source gate(int index) const {
    return {fmt::format("{}, gate {}", place.name, index), place.firstGate + index};
  }
};

GateGraph::Source sourceOf(const std::vector<ShownLayer>& layers, int layer, int index, int side) {
  const ShownLayer& own = layers[layer];
  const TreeShape& shape = own.shape;
  const int tree = index % shape.trees;
  const int node = 2 * (index / shape.trees) + side;
  if (node >= shape.leaves()) return own.gate((node - shape.leaves()) * shape.trees + tree);
  const int wire = own.wires.ints()[int64_t{node} * shape.trees + tree];
  const int channel = wire % shape.channels;
  GateGraph::Source source{fmt::format("{} {}", shape.slides ? "channel" : "input", channel)};
  if (own.readsGates) {
    const ShownLayer& before = layers[layer - 1];
    source = before.gate(before.place.gates - before.shape.trees + channel % before.shape.trees);
  }
  const int within = wire / shape.channels;
  if (shape.slides) source.name += fmt::format(" at ({}, {})", within % shape.field, within / shape.field);
  return source;
}

}  // namespace

GateGraph gateGraphOf(const Net& net, Device& device) {
  GateGraph graph;
  std::vector<float> logits;
  std::vector<ShownLayer> shown;
  bool followsGates = false;
  for (const Net::Stage& stage : net.stages()) {
    if (stage.gates) {
      const Array own = device.read(stage.gates->logits());
      graph.layers.push_back({fmt::format("L{}", graph.layers.size() + 1),
                              static_cast<int>(logits.size() / gateOperations), static_cast<int>(own.shape()[0])});
      shown.push_back({graph.layers.back(), stage.gates->shape(), stage.gates->chosenWires(device), followsGates});
      logits.insert(logits.end(), own.floats().begin(), own.floats().end());
    }
    followsGates = stage.gates.has_value();
  }
  graph.logits = Array({std::ssize(logits) / gateOperations, gateOperations}, logits);
  graph.operations = hardOperations(graph.logits);
  graph.sourcesOf = [shown = std::move(shown)](int layer, int index) {
    return std::array{sourceOf(shown, layer, index, 0), sourceOf(shown, layer, index, 1)};
  };
  return graph;
}

}  // namespace kiln::network
