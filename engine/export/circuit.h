#pragma once

#include <optional>
#include <string>

#include "engine/circuit/shrink.h"
#include "engine/compile/device.h"
#include "engine/gates/gate_automaton.h"

namespace kiln {

/// The shrunk hard circuit of an automaton's cell or of a logic network.
struct Circuit {
  /// With `neededOnly`, channels that can never affect a scored one become 0.
  static Circuit of(std::shared_ptr<const GateAutomaton> rule, bool neededOnly, const Effort& effort = {});
  /// Takes the shrunk form of a netlist, as far as it can affect its first `wanted` outputs.
  void setNetlist(const Netlist& wired, int wanted, const Effort& effort);

  Netlist netlist;
  std::vector<int> liveOutputs;
  bool isShrunk =
      true;  ///< If not, shrinking was cut short, and the netlist is only rid of unused and duplicate gates.
  int totalGates = 0;
  int activeGates = 0;  ///< Those that do more than pass an input on.
  int neededGates = 0;  ///< Those left that can ever affect a scored output, with each kernel counted for each channel.

  std::shared_ptr<const GateAutomaton> rule;  ///< Of an automaton.
  std::vector<std::string> inputMeanings;     ///< Of a network, such as "age > 40".
  std::vector<std::string> groups;  ///< A network's outputs are summed in equal stretches, one for each of these.

  [[nodiscard]] int inputCount() const {
    return rule ? netlist.channels * neighbourhood : static_cast<int>(inputMeanings.size());
  }
  /// Identifiers in any language, such as c0_nw, x3 or g17.
  [[nodiscard]] std::string nodeName(uint32_t node) const;
  [[nodiscard]] std::string outputName(int output) const;
  /// For people.
  [[nodiscard]] std::string inputLabel(uint32_t node) const;
  [[nodiscard]] std::string outputLabel(int output) const;
  /// The nodes of the gates that an output reads within one step, rising.
  [[nodiscard]] std::vector<uint32_t> coneOf(int output) const;

  /// Its numbers of gates, and whether it was mended.
  [[nodiscard]] std::string counts() const;
};

/// Text that is safe inside a comment or a quoted string of any of the exports.
std::string inert(std::string_view text);

}  // namespace kiln
