#include "engine/models/network/circuit.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/models/network/net.h"

namespace kiln::network {

bool isCircuit(const Settings& settings) {
  const std::vector<Layer> layers = parseLayers(settings.layers);
  if (settings.encoding == data::Encoding::Scaled || layers.size() < 2) return false;
  const auto logic = std::ranges::count(layers, Layer::Kind::Logic, &Layer::kind);
  return layers.back().kind == Layer::Kind::GroupSum && logic == std::ssize(layers) - 1;
}

Circuit circuitOf(const supervised::Model& model, Device& device, const Effort& effort) {
  const data::Schema& schema = model.schema();
  Circuit circuit;
  for (int step = 0; step < schema.length; ++step) {
    for (const std::string& name : schema.featureNames())
      circuit.inputMeanings.push_back(schema.length == 1 ? name : fmt::format("step {}: {}", step, name));
  }
  circuit.groups = schema.classes;
  for (int output = countOf(circuit.groups); output < schema.outputs(); ++output)
    circuit.groups.push_back(schema.target);

  NetlistBuilder builder(static_cast<int>(ceilDiv(circuit.inputCount(), neighbourhood)));
  std::vector<Signal> signals = builder.netlist().ownInputs();
  for (const Net::Logic& logic : dynamic_cast<const Net&>(model.net()).logic()) {
    const std::vector<uint8_t> operations = hardOperations(device.read(logic.layer->logits));
    const std::vector<Wire> wires = logic.readWires(device);
    std::vector<Signal> outputs(wires.size());
    for (size_t gate = 0; gate < wires.size(); ++gate)
      outputs[gate] = builder.add(operations[gate], signals[wires[gate].a], signals[wires[gate].b]);
    signals = std::move(outputs);
    circuit.totalGates += countOf(operations);
    circuit.activeGates += activeGates(operations);
  }
  signals.resize(signals.size() / circuit.groups.size() * circuit.groups.size());
  circuit.setNetlist(builder.finish(std::move(signals), NetlistBuilder::noFeedback), NetlistBuilder::noFeedback,
                     effort);
  circuit.neededGates = countOf(circuit.netlist.gates);
  return circuit;
}

}  // namespace kiln::network
