#include "engine/export/circuit.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/circuit/shrink.h"
#include "engine/gates/gate_graph.h"

namespace kiln {
namespace {

constexpr std::array directions{"nw", "n", "ne", "w", "c", "e", "sw", "s", "se"};

}  // namespace

void Circuit::setNetlist(const Netlist& wired, int wanted, const Effort& effort) {
  Shrunk shrunk = shrink(wired, wanted, effort);
  netlist = std::move(shrunk.netlist);
  isShrunk = shrunk.isComplete;
  liveOutputs = netlist.liveOutputs(wanted);
}

Circuit Circuit::of(std::shared_ptr<const GateAutomaton> rule, bool neededOnly, const Effort& effort) {
  const int scored = rule->scoredChannels;
  const int wanted = neededOnly ? scored : rule->channels();
  Circuit circuit;
  circuit.setNetlist(rule->wiredNetlist(wanted), wanted, effort);
  circuit.totalGates = countOf(rule->operations);
  circuit.activeGates = kiln::activeGates(rule->operations);
  circuit.neededGates = countOf(circuit.netlist.gates);
  if (wanted != scored) {
    const Netlist needed = rule->wiredNetlist(scored);
    circuit.neededGates = countOf(circuit.isShrunk ? shrink(needed, scored, effort).netlist.gates : needed.gates);
  }
  circuit.rule = std::move(rule);
  return circuit;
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

std::vector<uint32_t> Circuit::coneOf(int output) const {
  std::vector<bool> isRead(netlist.nodeCount());
  std::vector<uint32_t> cone;
  for (std::vector<Signal> pending{netlist.outputs[output]}; !pending.empty();) {
    const uint32_t node = pending.back() / 2;
    pending.pop_back();
    if (node < netlist.firstGate() || isRead[node]) continue;
    isRead[node] = true;
    cone.push_back(node);
    pending.insert(pending.end(), {netlist.gateAt(node).a, netlist.gateAt(node).b});
  }
  std::ranges::sort(cone);
  return cone;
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
