#include <fmt/format.h>

#include "engine/base/numbers.h"
#include "engine/export/formats.h"

namespace kiln {

std::string toBlif(const Circuit& circuit) {
  const Netlist& netlist = circuit.netlist;
  std::string text = fmt::format("# Made by Kiln: {}.\n", circuit.counts());
  if (circuit.rule) text += "# One cell. cN_DIRECTION is channel N of a neighbour, and cN_c the cell's own.\n";
  for (int input = 0; input < countOf(circuit.inputMeanings); ++input)
    text += fmt::format("# x{}: {}\n", input, inert(circuit.inputMeanings[input]));
  if (!circuit.rule) text += fmt::format("# The outputs are counted in {} equal stretches.\n", circuit.groups.size());
  text += fmt::format(".model kiln_{}\n.inputs", circuit.rule ? "cell" : "network");
  for (int input = 0; input < circuit.inputCount(); ++input)
    text += (input % 9 == 8 ? " \\\n " : " ") + circuit.nodeName(1 + input);
  text += "\n.outputs";
  for (int output = 0; output < countOf(netlist.outputs); ++output)
    text += (output % 9 == 8 ? " \\\n " : " ") + circuit.outputName(output);
  text += "\n";
  for (uint32_t node = netlist.firstGate(); node < netlist.nodeCount(); ++node) {
    const Netlist::Gate& gate = netlist.gateAt(node);
    text += fmt::format(".names {} {} {}\n", circuit.nodeName(gate.a / 2), circuit.nodeName(gate.b / 2),
                        circuit.nodeName(node));
    for (uint32_t row = 0; row < 4; ++row) {
      if ((gate.apply(row / 2 ^ gate.a, row ^ gate.b) & 1U) != 0) text += fmt::format("{:02b} 1\n", row);
    }
  }
  for (int output = 0; output < countOf(netlist.outputs); ++output) {
    const Signal signal = netlist.outputs[output];
    if (signal <= 1)
      text += fmt::format(".names {}\n{}", circuit.outputName(output), signal == 1 ? "1\n" : "");
    else
      text +=
          fmt::format(".names {} {}\n{} 1\n", circuit.nodeName(signal / 2), circuit.outputName(output), ~signal & 1U);
  }
  return text + ".end\n";
}

std::string toDot(const Circuit& circuit) {
  const Netlist& netlist = circuit.netlist;
  std::string text = fmt::format(
      "// Made by Kiln: {}. A ring on a wire inverts it.\ndigraph kiln {{\n  rankdir=LR;\n  node [fontname=sans];\n",
      circuit.counts());
  const auto wire = [&](Signal from, const std::string& to) {
    text +=
        fmt::format("  {} -> {} [arrowhead={}];\n", circuit.nodeName(from / 2), to, (from & 1U) != 0 ? "odot" : "none");
  };
  const std::vector<bool> read = netlist.readNodes();
  for (uint32_t node = 0; node < netlist.firstGate(); ++node) {
    if (read[node])
      text += fmt::format("  {} [shape=plaintext, label=\"{}\"];\n", circuit.nodeName(node),
                          inert(circuit.inputLabel(node)));
  }
  for (uint32_t node = netlist.firstGate(); node < netlist.nodeCount(); ++node) {
    const Netlist::Gate& gate = netlist.gateAt(node);
    text +=
        fmt::format("  {} [shape={}];\n", circuit.nodeName(node), gate.isXor ? "ellipse, label=XOR" : "box, label=AND");
    wire(gate.a, circuit.nodeName(node));
    wire(gate.b, circuit.nodeName(node));
  }
  for (const int output : circuit.liveOutputs) {
    text += fmt::format("  {} [shape=plaintext, label=\"{}\"];\n", circuit.outputName(output),
                        inert(circuit.outputLabel(output)));
    wire(netlist.outputs[output], circuit.outputName(output));
  }
  return text + "}\n";
}

}  // namespace kiln
