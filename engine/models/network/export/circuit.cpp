#include "engine/models/network/export/circuit.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/models/network/net.h"

namespace kiln::network {

namespace {

/// Beyond this, proving nodes equal takes minutes, so only constants, duplicates and unused gates go.
constexpr size_t mostShrunkGates = 20'000;

std::string inputMeaning(const data::Schema& schema, int step, const std::string& feature) {
  if (schema.isOfPictures())
    return fmt::format("({}, {}): {}", step % schema.picture.width, step / schema.picture.width, feature);
  return schema.length == 1 ? feature : fmt::format("step {}: {}", step, feature);
}

}  // namespace

Circuit circuitOf(const supervised::Model& model, Device& device, const Effort& effort) {
  const data::Schema& schema = model.schema();
  Circuit circuit;
  const std::vector<std::string> features = schema.featureNames();
  for (int step = 0; step < schema.length; ++step) {
    for (const std::string& feature : features) circuit.inputMeanings.push_back(inputMeaning(schema, step, feature));
  }
  circuit.groups = schema.classes;
  for (int output = countOf(circuit.groups); output < schema.outputs(); ++output)
    circuit.groups.push_back(schema.target);

  NetlistBuilder builder(static_cast<int>(ceilDiv(circuit.inputCount(), neighbourhood)));
  std::vector<Signal> signals = builder.netlist().ownInputs();
  for (const HardLayer& layer : dynamic_cast<const Net&>(model.net()).hardLayers(device)) {
    std::vector<Signal> outputs;
    std::vector<uint8_t> operations;
    for (const auto& [wire, operation] : layer) {
      outputs.push_back(builder.add(operation, signals[wire.a], signals[wire.b]));
      operations.push_back(operation);
    }
    signals = std::move(outputs);
    circuit.totalGates += countOf(operations);
    circuit.activeGates += activeGates(operations);
  }
  signals.resize(signals.size() / circuit.groups.size() * circuit.groups.size());
  const Netlist wired = builder.finish(std::move(signals), NetlistBuilder::noFeedback);
  circuit.netlist = wired;
  circuit.liveOutputs = wired.liveOutputs(NetlistBuilder::noFeedback);
  if (!schema.isOfPictures() || wired.gates.size() <= mostShrunkGates)
    circuit.setNetlist(wired, NetlistBuilder::noFeedback, effort);
  circuit.neededGates = countOf(circuit.netlist.gates);
  return circuit;
}

}  // namespace kiln::network
