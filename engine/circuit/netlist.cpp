#include "engine/circuit/netlist.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace kiln {

std::vector<bool> Netlist::readNodes() const {
  std::vector<bool> read(firstGate() + gates.size());
  for (const Gate& gate : gates) read[gate.a / 2] = read[gate.b / 2] = true;
  for (const Signal output : outputs) read[output / 2] = true;
  return read;
}

std::vector<int> Netlist::depths() const {
  std::vector<int> depths(firstGate());
  for (const Gate& gate : gates) depths.push_back(1 + std::max(depths[gate.a / 2], depths[gate.b / 2]));
  return depths;
}

std::vector<Signal> Netlist::ownInputs() const {
  std::vector<Signal> inputs;
  for (uint32_t node = 1; node < firstGate(); ++node) inputs.push_back(2 * node);
  return inputs;
}

std::vector<int> Netlist::liveOutputs(int wanted) const {
  const std::vector<bool> read = readNodes();
  std::vector<int> live;
  for (int output = 0; output < std::ssize(outputs); ++output) {
    bool kept = wanted == NetlistBuilder::noFeedback || output < wanted;
    for (int neighbour = 0; !kept && neighbour < neighbourhood; ++neighbour) kept = read[input(output, neighbour) / 2];
    if (kept) live.push_back(output);
  }
  return live;
}

std::vector<uint64_t> Netlist::evaluate(std::vector<uint64_t> values) const {
  while (values.size() < nodeCount()) {
    const Gate& gate = gateAt(values.size());
    values.push_back(gate.apply(wordOf(values, gate.a), wordOf(values, gate.b)));
  }
  return values;
}

std::vector<Signal> Netlist::copyGates(const std::vector<Signal>& inputs,
                                       const std::function<Signal(bool, Signal, Signal)>& join) const {
  std::vector<Signal> copies{0};
  copies.insert(copies.end(), inputs.begin(), inputs.end());
  const auto copyOf = [&](Signal signal) { return copies[signal / 2] ^ (signal & 1U); };
  for (const Gate& gate : gates) copies.push_back(join(gate.isXor, copyOf(gate.a), copyOf(gate.b)));
  std::vector<Signal> results = outputs;
  for (Signal& result : results) result = copyOf(result);
  return results;
}

std::vector<Signal> NetlistBuilder::include(const Netlist& netlist, const std::vector<Signal>& inputs) {
  return netlist.copyGates(inputs, [this](bool isXor, Signal a, Signal b) { return join(isXor, a, b); });
}

Signal NetlistBuilder::intern(bool isXor, Signal a, Signal b) {
  if (a > b) std::swap(a, b);
  if (isXor && (a == 0 || a == b)) return a == 0 ? b : 0;
  if (!isXor && (a <= 1 || a / 2 == b / 2)) return a == 1 || a == b ? b : 0;
  const auto next = static_cast<Signal>(2 * (netlist_.firstGate() + netlist_.gates.size()));
  const auto [entry, added] = known_.try_emplace(uint64_t{a} << 33 | uint64_t{b} << 1 | uint64_t{isXor}, next);
  if (added) netlist_.gates.push_back({isXor, a, b});
  return entry->second;
}

Signal NetlistBuilder::add(int operation, Signal a, Signal b) {
  const auto table = static_cast<uint32_t>(operation);
  const int ones = std::popcount(table);
  if (ones % 2 == 1) {
    // One row of the table differs from the others: an AND picks it out.
    const Signal inverted = ones == 3 ? 1 : 0;
    const int row = 3 - std::countr_zero(inverted != 0 ? ~table : table);
    return intern(false, a ^ (row / 2 == 0 ? 1U : 0U), b ^ (row % 2 == 0 ? 1U : 0U)) ^ inverted;
  }
  // The rest are a constant XOR some of the inputs.
  const Signal constant = table >> 3;
  const Signal first = (table >> 1 & 1U) != constant ? a : 0;
  const Signal second = (table >> 2 & 1U) != constant ? b : 0;
  return intern(true, first & ~1U, second & ~1U) ^ constant ^ ((first ^ second) & 1U);
}

Signal NetlistBuilder::choose(Signal condition, Signal ifTrue, Signal ifFalse) {
  if (ifTrue == ifFalse) return ifTrue;
  const Signal first = intern(false, condition, ifTrue);
  return intern(false, first ^ 1U, intern(false, condition ^ 1U, ifFalse) ^ 1U) ^ 1U;
}

Netlist NetlistBuilder::finish(std::vector<Signal> outputs, int wanted) const {
  const uint32_t firstGate = netlist_.firstGate();
  std::vector<bool> live(firstGate + netlist_.gates.size());
  std::vector<bool> liveChannel(outputs.size(), wanted == noFeedback);
  std::vector<Signal> pending = wanted == noFeedback ? outputs : std::vector<Signal>();
  for (int channel = 0; channel < wanted; ++channel) pending.push_back(Netlist::input(channel, centre));
  while (!pending.empty()) {
    const uint32_t node = pending.back() / 2;
    pending.pop_back();
    if (node == 0 || live[node]) continue;
    live[node] = true;
    if (node >= firstGate) {
      pending.insert(pending.end(), {netlist_.gates[node - firstGate].a, netlist_.gates[node - firstGate].b});
    } else if (wanted != noFeedback) {
      liveChannel[(node - 1) / neighbourhood] = true;
      pending.push_back(outputs[(node - 1) / neighbourhood]);
    }
  }

  Netlist kept{netlist_.channels, {}, std::move(outputs)};
  std::vector<uint32_t> renumbered(live.size());
  std::iota(renumbered.begin(), renumbered.end(), 0);
  const auto moved = [&](Signal signal) { return 2 * renumbered[signal / 2] | (signal & 1U); };
  for (size_t node = firstGate; node < live.size(); ++node) {
    if (!live[node]) continue;
    const Netlist::Gate& gate = netlist_.gates[node - firstGate];
    renumbered[node] = firstGate + kept.gates.size();
    kept.gates.push_back({gate.isXor, moved(gate.a), moved(gate.b)});
  }
  for (size_t channel = 0; channel < kept.outputs.size(); ++channel) {
    kept.outputs[channel] = liveChannel[channel] ? moved(kept.outputs[channel]) : 0;
  }
  return kept;
}

}  // namespace kiln
