#include "engine/circuit/resynthesis.h"

#include <bitset>

namespace kiln {

Netlist resynthesised(Netlist netlist) {
  constexpr size_t mostInputs = 10;
  using Table = std::bitset<size_t{1} << mostInputs>;
  const std::vector<bool> read = netlist.readNodes();
  std::vector<uint32_t> inputs;
  for (uint32_t node = 1; node < netlist.firstGate(); ++node) {
    if (read[node]) inputs.push_back(node);
  }
  if (inputs.size() > mostInputs) return netlist;

  // In row r of a table, input i has bit i of r.
  const size_t rows = size_t{1} << inputs.size();
  std::vector<Table> tables(netlist.firstGate());
  for (size_t at = 0; at < rows * inputs.size(); ++at)
    tables[inputs[at / rows]][at % rows] = (at % rows >> at / rows & 1U) != 0;
  const auto tableOf = [&](Signal signal) { return (signal & 1U) != 0 ? ~tables[signal / 2] : tables[signal / 2]; };
  for (const Netlist::Gate& gate : netlist.gates)
    tables.push_back(gate.isXor ? tableOf(gate.a) ^ tableOf(gate.b) : tableOf(gate.a) & tableOf(gate.b));

  NetlistBuilder builder(netlist.channels);
  std::vector<Signal> outputs;
  for (const Signal output : netlist.outputs) {
    const Table table = tableOf(output);
    std::vector<Signal> choices(rows);
    for (size_t row = 0; row < rows; ++row) choices[row] = table[row] ? 1 : 0;
    for (const uint32_t input : inputs) {
      for (size_t i = 0; 2 * i < choices.size(); ++i)
        choices[i] = builder.choose(2 * input, choices[2 * i + 1], choices[2 * i]);
      choices.resize(choices.size() / 2);
    }
    outputs.push_back(choices[0]);
  }
  Netlist rebuilt = builder.finish(std::move(outputs), netlist.channels);
  return rebuilt.gates.size() < netlist.gates.size() ? rebuilt : netlist;
}

}  // namespace kiln
