#include "engine/models/logic_lanes/model/rule.h"

#include <fmt/format.h>

#include "engine/base/numbers.h"
#include "engine/models/logic_lanes/model/stacks.h"
#include "engine/nn/gates.h"

namespace kiln::logic_lanes {
namespace {

constexpr int lanesFormat = 2;
constexpr float firmLogit = 12;

std::string tensorName(size_t layer, std::string_view part) { return fmt::format("lanes.{}.{}", layer, part); }

uint8_t operationOf(const Netlist::Gate& gate) {
  uint8_t operation = 0;
  for (uint32_t row = 0; row < 4; ++row) {
    if ((gate.apply(row >> 1U ^ (gate.a & 1U), (row ^ gate.b) & 1U) & 1U) != 0) operation |= 8U >> row;
  }
  return operation;
}

/// For each node, the layer that computes it and the last one that must hold it. Inputs lie in layer -1.
struct Spans {
  explicit Spans(const Netlist& circuit) : first(circuit.nodeCount(), -1), last(first) {
    for (uint32_t node = circuit.firstGate(); node < circuit.nodeCount(); ++node) {
      const Netlist::Gate& gate = circuit.gateAt(node);
      first[node] = 1 + std::max(first[gate.a / 2], first[gate.b / 2]);
      last[node] = first[node];
      for (const Signal read : {gate.a, gate.b}) last[read / 2] = std::max(last[read / 2], first[node] - 1);
      layers = std::max(layers, first[node] + 1);
    }
    for (const Signal output : circuit.outputs) last[output / 2] = layers - 1;
  }

  std::vector<int> first;
  std::vector<int> last;
  int layers = 0;
};

std::vector<uint8_t> readOperations(const TensorFile& file, size_t layer, int64_t gates) {
  const std::string name = tensorName(layer, "ops");
  if (!file.tensors.contains(name))
    return operationsOf(file.array(tensorName(layer, "parameters"), {DType::F32, {gates, 4}}));
  const Array stored = file.array(name, {DType::I32, {gates}});
  if (std::ranges::min(stored.ints()) < 0 || std::ranges::max(stored.ints()) >= gateOperations)
    throw InputError(file.source, fmt::format("the tensor {} holds a value outside 0 to 15", name));
  return {stored.ints().begin(), stored.ints().end()};
}

Rule::Layer readLayer(const TensorFile& file, size_t layer) {
  const std::string name = tensorName(layer, "wires");
  const Array stored = file.array(name, DType::I32);
  if (stored.shape().size() != 2 || stored.shape()[0] != 2 || stored.size() == 0)
    throw InputError(file.source,
                     fmt::format("the tensor {} has the shape {}, not [2, gates]", name, toString(stored.shape())));
  Rule::Layer wires;
  for (int64_t gates = stored.size() / 2, gate = 0; gate < gates; ++gate)
    wires.push_back({stored.ints()[gate], stored.ints()[gates + gate]});
  return wires;
}

void checkWires(const TensorFile& file, const Rule& rule) {
  for (size_t layer = 0; layer < rule.layers.size(); ++layer) {
    const int choices = neighbourhood * rule.channels() + (layer == 0 ? 0 : countOf(rule.layers[layer - 1]));
    for (const auto& [a, b] : rule.layers[layer]) {
      if (std::min(a, b) >= 0 && std::max(a, b) < choices) continue;
      throw InputError(file.source, fmt::format("the tensor {} names inputs {} and {}, but the layer has {}",
                                                tensorName(layer, "wires"), a, b, choices));
    }
  }
}

}  // namespace

Rule Rule::of(const Netlist& circuit) {
  const Spans spans(circuit);
  const int inputs = neighbourhood * circuit.channels;
  std::vector<int> wireOf(circuit.nodeCount());  // For the layer being laid.
  for (int input = 0; input < inputs; ++input)
    wireOf[1 + input] = input % neighbourhood * circuit.channels + input / neighbourhood;

  Rule rule;
  for (int layer = 0; layer < spans.layers; ++layer) {
    Layer& wires = rule.layers.emplace_back();
    std::vector<int> next = wireOf;
    for (uint32_t node = circuit.firstGate(); node < circuit.nodeCount(); ++node) {
      if (layer < spans.first[node] || layer > spans.last[node]) continue;
      const Netlist::Gate& gate = circuit.gateAt(node);
      const bool isNew = layer == spans.first[node];
      next[node] = inputs + countOf(wires);
      wires.push_back({wireOf[isNew ? gate.a / 2 : node], wireOf[isNew ? gate.b / 2 : node]});
      rule.operations.push_back(isNew ? operationOf(gate) : passA);
    }
    wireOf = std::move(next);
  }
  Layer& last = rule.layers.emplace_back();
  for (const Signal output : circuit.outputs) {
    const int plain = output / 2 == 0 ? 0 : passA;
    last.push_back({wireOf[output / 2], wireOf[output / 2]});
    rule.operations.push_back(static_cast<uint8_t>((output & 1U) != 0 ? gateOperations - 1 - plain : plain));
  }
  return rule;
}

Rule Rule::fromFile(const TensorFile& file) {
  file.requireFormat("format", lanesFormat);
  Rule rule;
  for (size_t layer = 0; layer == 0 || file.tensors.contains(tensorName(layer, "wires")) ||
                         file.tensors.contains(tensorName(layer, "parameters"));
       ++layer) {
    rule.layers.push_back(readLayer(file, layer));
    std::ranges::copy(readOperations(file, layer, countOf(rule.layers.back())), std::back_inserter(rule.operations));
  }
  if (rule.channels() > 1'000'000) throw InputError(file.source, "has too many channels");
  checkWires(file, rule);
  rule.readMetadata(file);
  const Array seed = file.array("seed", {DType::I32, {rule.channels()}});
  if (std::ranges::min(seed.ints()) < 0 || std::ranges::max(seed.ints()) > 1)
    throw InputError(file.source, "the tensor seed holds a value other than 0 and 1");
  rule.seed.assign(seed.ints().begin(), seed.ints().end());
  return rule;
}

TensorFile Rule::toFile() const {
  TensorFile file;
  file.metadata = {{"model", "logic_ca"}, {"layout", "lanes"}, {"format", std::to_string(lanesFormat)}};
  writeMetadata(file);
  file.tensors["seed"] = {"U8", {channels()}, std::string(seed.begin(), seed.end())};
  auto first = operations.begin();
  for (size_t layer = 0; layer < layers.size(); ++layer) {
    const int gates = countOf(layers[layer]);
    Array wires({DType::I32, {2, gates}});
    Array parameters({DType::F32, {gates, 4}});
    for (int gate = 0; gate < gates; ++gate) {
      wires.ints()[gate] = layers[layer][gate][0];
      wires.ints()[gates + gate] = layers[layer][gate][1];
      for (int row = 0; row < 4; ++row)
        parameters.floats()[4 * gate + row] = (first[gate] & 8 >> row) != 0 ? firmLogit : -firmLogit;
    }
    file.tensors[tensorName(layer, "wires")] = StoredTensor::of(wires);
    file.tensors[tensorName(layer, "parameters")] = StoredTensor::of(parameters);
    file.tensors[tensorName(layer, "ops")] = {"U8", {gates}, std::string(first, first + gates)};
    first += gates;
  }
  return file;
}

Netlist Rule::wiredNetlist(int wanted) const {
  const int inputs = neighbourhood * channels();
  NetlistBuilder builder(channels());
  std::vector<Signal> before;
  const auto signalOf = [&](int wire) {
    return wire < inputs ? Netlist::input(wire % channels(), wire / channels()) : before[wire - inputs];
  };
  auto operation = operations.begin();
  for (const Layer& layer : layers) {
    std::vector<Signal> outputs;
    outputs.reserve(layer.size());
    for (const auto& [a, b] : layer) outputs.push_back(builder.add(*operation++, signalOf(a), signalOf(b)));
    before = std::move(outputs);
  }
  return builder.finish(std::move(before), wanted);
}

}  // namespace kiln::logic_lanes
