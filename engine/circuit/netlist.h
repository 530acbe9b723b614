#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "engine/circuit/grid.h"

namespace kiln {

/// Twice a node's number, plus 1 if it is inverted. Node 0 is false; then come the inputs, then the gates.
using Signal = uint32_t;

/// One step of a hard automaton, as AND and XOR gates with free inversions. Every two-input gate is one of these.
struct Netlist {
  struct Gate {
    bool isXor;
    Signal a;
    Signal b;
  };

  int channels = 0;
  std::vector<Gate> gates;      ///< Each after the gates that it reads.
  std::vector<Signal> outputs;  ///< The next state of each channel.

  static Signal input(int channel, int neighbour) { return 2 * (1 + channel * neighbourhood + neighbour); }
  [[nodiscard]] uint32_t firstGate() const { return 1 + channels * neighbourhood; }
  /// For each node, whether a gate or an output reads it.
  [[nodiscard]] std::vector<bool> readNodes() const;
};

/// Builds a netlist, folding constants and pass-through gates and merging duplicates as it goes.
class NetlistBuilder {
 public:
  explicit NetlistBuilder(int channels) { netlist_.channels = channels; }

  /// A gate with one of the 16 operations of engine/nn/gates.h.
  Signal add(int operation, Signal a, Signal b);

  Signal choose(Signal condition, Signal ifTrue, Signal ifFalse);

  /// Keeps only the gates that can ever affect the first `wanted` channels. Channels that cannot become false.
  [[nodiscard]] Netlist finish(std::vector<Signal> outputs, int wanted) const;

 private:
  Signal intern(bool isXor, Signal a, Signal b);

  Netlist netlist_;
  std::unordered_map<uint64_t, Signal> known_;
};

}  // namespace kiln
