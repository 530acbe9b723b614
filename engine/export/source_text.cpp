#include "engine/export/source_text.h"

#include <fmt/format.h>

namespace kiln {

std::string gateStatements(const Circuit& circuit, const Dialect& dialect) {
  const Netlist& netlist = circuit.netlist;
  const auto term = [&](Signal signal) {
    return ((signal & 1U) != 0 ? "~" : "") + (signal <= 1 ? dialect.zero : circuit.nodeName(signal / 2));
  };
  const std::vector<bool> read = netlist.readNodes();
  std::string text;
  for (uint32_t node = 1; node < netlist.nodeCount(); ++node) {
    if (!read[node]) continue;
    text += fmt::format("  {} {} = ", dialect.declare, circuit.nodeName(node));
    if (node < netlist.firstGate())
      text += fmt::format("in[{}];\n", node - 1);
    else
      text += fmt::format("{} {} {};\n", term(netlist.gateAt(node).a), netlist.gateAt(node).isXor ? '^' : '&',
                          term(netlist.gateAt(node).b));
  }
  for (size_t output = 0; output < netlist.outputs.size(); ++output)
    text += fmt::format("  {}out[{}] = {};\n", dialect.assign, output, term(netlist.outputs[output]));
  return text;
}

std::string networkLegend(const Circuit& circuit) {
  std::string text;
  for (size_t input = 0; input < circuit.inputMeanings.size(); ++input)
    text += fmt::format("// in[{}]: {}\n", input, inert(circuit.inputMeanings[input]));
  for (size_t group = 0; group < circuit.groups.size(); ++group)
    text += fmt::format("// group {}: {}\n", group, inert(circuit.groups[group]));
  return text;
}

}  // namespace kiln
