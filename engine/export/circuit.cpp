#include "engine/export/circuit.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/circuit/shrink.h"
#include "engine/models/network/gate_graph.h"
#include "engine/models/supervised/model.h"

namespace kiln {
namespace {

constexpr std::array directions{"nw", "n", "ne", "w", "c", "e", "sw", "s", "se"};

void requireOnlyGates(const supervised::Model& model, const std::string& source) {
  using Kind = network::Layer::Kind;
  const auto* settings = std::get_if<network::Settings>(&model.architecture());
  if (!settings) throw InputError(source, "is a LinOSS model, which has no gates; it exports as html");
  const std::vector<network::Layer> layers = network::parseLayers(settings->layers);
  const auto isOther = [](const network::Layer& layer) {
    return layer.kind != Kind::Logic && layer.kind != Kind::GroupSum;
  };
  if (!model.hasGates() || settings->encoding == data::Encoding::Scaled || layers.back().kind != Kind::GroupSum ||
      std::ranges::any_of(layers, isOther))
    throw InputError(source,
                     "is not a circuit: that takes thermometer or one-hot inputs, only logic layers, and a group sum");
}

void setNetlist(Circuit& circuit, const Netlist& wired, int wanted, const Effort& effort) {
  Shrunk shrunk = shrink(wired, wanted, effort);
  circuit.netlist = std::move(shrunk.netlist);
  circuit.isShrunk = shrunk.isComplete;
  circuit.liveOutputs = circuit.netlist.liveOutputs(wanted);
}

Circuit networkCircuit(const supervised::Model& model, Device& device, const Effort& effort) {
  const data::Schema& schema = model.schema();
  Circuit circuit;
  for (int step = 0; step < schema.length; ++step) {
    for (const std::string& name : schema.featureNames())
      circuit.inputMeanings.push_back(schema.length == 1 ? name : fmt::format("step {}: {}", step, name));
  }
  circuit.groups = schema.classes;
  for (int output = countOf(circuit.groups); output < schema.outputs(); ++output)
    circuit.groups.push_back(schema.target);

  const logic_ca::Rule gates = network::gatesOf(dynamic_cast<const network::Net&>(model.net()), device);
  NetlistBuilder builder(static_cast<int>(ceilDiv(circuit.inputCount(), neighbourhood)));
  std::vector<Signal> signals = builder.netlist().ownInputs();
  for (const logic_ca::Wiring::Layer& layer : gates.wiring->update) {
    const std::vector<Signal> inputs = std::exchange(signals, {});
    for (const Wire& wire : layer.wires)
      signals.push_back(
          builder.add(gates.operations[layer.firstGate + signals.size()], inputs[wire.a], inputs[wire.b]));
  }
  signals.resize(signals.size() / circuit.groups.size() * circuit.groups.size());
  setNetlist(circuit, builder.finish(std::move(signals), NetlistBuilder::noFeedback), NetlistBuilder::noFeedback,
             effort);
  circuit.totalGates = countOf(gates.operations);
  circuit.activeGates = gates.activeGates();
  circuit.neededGates = countOf(circuit.netlist.gates);
  return circuit;
}

}  // namespace

Circuit Circuit::of(const logic_ca::Rule& rule, bool neededOnly, const Effort& effort) {
  const int wanted = neededOnly ? rule.shownChannels : rule.wiring->channels;
  Circuit circuit;
  setNetlist(circuit, rule.wiredNetlist(wanted), wanted, effort);
  circuit.totalGates = rule.wiring->gateCount();
  circuit.activeGates = rule.activeGates();
  circuit.neededGates = countOf(circuit.netlist.gates);
  if (wanted != rule.shownChannels) {
    const Netlist needed = rule.wiredNetlist(rule.shownChannels);
    circuit.neededGates =
        countOf(circuit.isShrunk ? shrink(needed, rule.shownChannels, effort).netlist.gates : needed.gates);
  }
  circuit.rule = rule;
  return circuit;
}

Circuit Circuit::of(const TensorFile& model, Device& device, bool neededOnly, const Effort& effort) {
  if (!supervised::Model::isIn(model)) return of(logic_ca::Rule::fromFile(model), neededOnly, effort);
  const auto loaded = supervised::Model::fromFile(model, device);
  requireOnlyGates(loaded, model.source);
  return networkCircuit(loaded, device, effort);
}

std::string Circuit::nodeName(uint32_t node) const {
  if (node == 0) return "zero";
  if (node >= netlist.firstGate()) return fmt::format("g{}", node - netlist.firstGate());
  return rule ? fmt::format("c{}_{}", (node - 1) / neighbourhood, directions.at((node - 1) % neighbourhood))
              : fmt::format("x{}", node - 1);
}

std::string Circuit::outputName(int output) const { return fmt::format("{}{}", rule ? "next" : "y", output); }

std::string Circuit::inputLabel(uint32_t node) const {
  constexpr std::array arrows{"↖", "↑", "↗", "←", "•", "→", "↙", "↓", "↘"};
  if (node == 0) return "0";
  return rule ? fmt::format("c{} {}", (node - 1) / neighbourhood, arrows.at((node - 1) % neighbourhood))
              : inputMeanings.at(node - 1);
}

std::string Circuit::outputLabel(int output) const {
  return rule ? fmt::format("next c{}", output) : groups.at(output * groups.size() / netlist.outputs.size());
}

std::string Circuit::counts() const {
  std::string text = fmt::format("{} gates, {} active, {} needed", totalGates, activeGates, neededGates);
  if (!isShrunk) text += " (shrinking was cut short)";
  if (rule && rule->mending.gates > 0) text += "; " + rule->mending.text();
  return text;
}

std::string inert(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(
      safe,
      [](char letter) {
        return static_cast<unsigned char>(letter) < ' ' ||
               std::string_view("\"\\*?`&").find(letter) != std::string_view::npos;
      },
      '_');
  return safe;
}

}  // namespace kiln
