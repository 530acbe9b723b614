#include "engine/models/network/net.h"

#include <fmt/format.h>

namespace kiln::network {
namespace {

std::shared_ptr<const Module> widthKeeping(const Layer& layer, int64_t width) {
  using enum Layer::Kind;
  if (layer.kind == LayerNorm) return std::make_shared<kiln::LayerNorm>(width, normEpsilon);
  if (layer.kind == BatchNorm) return std::make_shared<kiln::BatchNorm>(width, /*momentum=*/0.9, normEpsilon);
  if (layer.kind == Dropout) return std::make_shared<kiln::Dropout>(layer.number);
  using Function = Tensor (*)(const Tensor&);
  return std::make_shared<Activation>(layer.kind == Relu   ? relu
                                      : layer.kind == Gelu ? gelu
                                      : layer.kind == Tanh ? Function{tanh}
                                                           : sigmoid);
}

/// What does not divide among the groups is left over. For a number, the sum is counted from half of the group.
std::shared_ptr<const Module> groupSum(int64_t width, const data::Schema& schema, double temperature) {
  const int64_t groups = schema.outputs();
  if (width < groups)
    throw InputError(
        {Problem{"model.layers", fmt::format("the group sum gets {} values for {} outputs", width, groups)}});
  const int64_t each = width / groups;
  const double middle = schema.goal == data::Goal::Classify ? 0 : static_cast<double>(each) / 2 / temperature;
  return std::make_shared<Sequential>(Activation([=](const Tensor& x) { return slice(x, -1, 0, each * groups); }),
                                      GroupSum(groups, temperature),
                                      Activation([=](const Tensor& x) { return x - middle; }));
}

}  // namespace

Net::Net(const Settings& settings, const data::Schema& schema, Random& random) : layers_(parseLayers(settings.layers)) {
  int64_t width = int64_t{schema.length} * schema.features();
  int64_t parameters = 0;
  if (layers_.empty() || layers_.back().kind != Layer::Kind::GroupSum)
    layers_.push_back({Layer::Kind::Linear, static_cast<double>(schema.outputs())});
  for (const Layer& layer : layers_) {
    const auto size = static_cast<int>(layer.number);
    parameters += layer.kind == Layer::Kind::Linear  ? width * size
                  : layer.kind == Layer::Kind::Logic ? int64_t{gateOperations} * size
                                                     : 0;
    if (parameters > 200'000'000 || width > 100'000'000)
      throw InputError(
          {Problem{"model.layers", "the network would have more than the limit of 200 million parameters"}});
    if (layer.kind == Layer::Kind::Linear) {
      stack_.add(std::make_shared<Linear>(width, size, random));
      width = size;
    } else if (layer.kind == Layer::Kind::Logic) {
      const auto inputs = static_cast<int>(width);
      logic_.push_back({inputs, std::make_shared<LogicLayer>(inputs, size, random)});
      stack_.add(logic_.back().layer);
      width = size;
    } else {
      stack_.add(layer.kind == Layer::Kind::GroupSum ? groupSum(width, schema, layer.number)
                                                     : widthKeeping(layer, width));
    }
  }
}

std::vector<Wire> Net::Logic::readWires(Device& device) const {
  const Array stored = device.read(layer->wires);
  const int64_t gates = stored.size() / 2;
  std::vector<Wire> wires(gates);
  for (int64_t gate = 0; gate < gates; ++gate) wires[gate] = {stored.ints()[gate], stored.ints()[gates + gate]};
  return wires;
}

void Net::checkLoaded(Device& device, const std::string& source) const {
  for (const Logic& logic : logic_) {
    const Array wires = device.read(logic.layer->wires);
    if (std::ranges::min(wires.ints()) < 0 || std::ranges::max(wires.ints()) >= logic.inputs)
      throw InputError(source, fmt::format("a layer's wires name inputs beyond the {} that it has", logic.inputs));
  }
}

GateGraph Net::gates(Device& device) const {
  GateGraph graph;
  std::vector<float> logits;
  std::vector<std::vector<Wire>> wires;
  std::vector<bool> readsGates;  // Other kinds of layer may lie between two of gates.
  for (const Logic& logic : logic_) {
    const Array own = device.read(logic.layer->logits);
    readsGates.push_back(!graph.layers.empty() && logic.inputs == graph.layers.back().gates);
    graph.layers.push_back({fmt::format("L{}", graph.layers.size() + 1),
                            static_cast<int>(logits.size() / gateOperations), static_cast<int>(own.shape()[0])});
    wires.push_back(logic.readWires(device));
    logits.insert(logits.end(), own.floats().begin(), own.floats().end());
  }
  graph.logits = Array({std::ssize(logits) / gateOperations, gateOperations}, logits);
  graph.operations = hardOperations(graph.logits);
  graph.sourcesOf = [layers = graph.layers, wires = std::move(wires), readsGates](int layer, int index) {
    const auto sourceOf = [&](int input) -> GateGraph::Source {
      if (!readsGates[layer]) return {fmt::format("input {}", input)};
      const GateGraph::Layer& before = layers[layer - 1];
      return {fmt::format("{}, gate {}", before.name, input), before.firstGate + input};
    };
    return std::array{sourceOf(wires[layer][index].a), sourceOf(wires[layer][index].b)};
  };
  return graph;
}

Tensor Net::operator()(const supervised::Feed& feed, Pass& pass) const {
  return stack_(reshape(swapAxes(feed.values, 0, 1), {feed.values.size(1), -1}), pass);
}

}  // namespace kiln::network
