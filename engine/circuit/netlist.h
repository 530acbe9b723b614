#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

#include "engine/base/grid.h"

namespace kiln {

/// Twice a node's number, plus 1 if it is inverted. Node 0 is false; then come the inputs, then the gates.
using Signal = uint32_t;

/// One step of a hard automaton, as AND and XOR gates with free inversions. Every two-input gate is one of these.
struct Netlist {
  struct Gate {
    bool isXor;
    Signal a;
    Signal b;

    [[nodiscard]] uint64_t apply(uint64_t first, uint64_t second) const {
      return isXor ? first ^ second : first & second;
    }
  };

  int channels = 0;
  std::vector<Gate> gates;      ///< Each after the gates that it reads.
  std::vector<Signal> outputs;  ///< The next state of each channel.

  static Signal input(int channel, int neighbour) { return 2 * (1 + channel * neighbourhood + neighbour); }
  [[nodiscard]] uint32_t firstGate() const { return 1 + channels * neighbourhood; }
  /// For each node, whether a gate or an output reads it.
  [[nodiscard]] std::vector<bool> readNodes() const;
  [[nodiscard]] uint32_t nodeCount() const { return firstGate() + static_cast<uint32_t>(gates.size()); }
  [[nodiscard]] const Gate& gateAt(size_t node) const { return gates[node - firstGate()]; }
  /// For each node, the most gates on a path to it, itself included.
  [[nodiscard]] std::vector<int> depths() const;
  /// The signal of every input, in order.
  [[nodiscard]] std::vector<Signal> ownInputs() const;
  /// The outputs that `NetlistBuilder::finish` has kept.
  [[nodiscard]] std::vector<int> liveOutputs(int wanted) const;
  /// From words for the first nodes, all inputs among them, to a word for every node: 64 cases at once.
  [[nodiscard]] std::vector<uint64_t> evaluate(std::vector<uint64_t> values) const;
  /// Rebuilds the gates with `join` on other inputs, and returns the outputs.
  std::vector<Signal> copyGates(const std::vector<Signal>& inputs,
                                const std::function<Signal(bool isXor, Signal a, Signal b)>& join) const;
};

inline uint64_t wordOf(const std::vector<uint64_t>& values, Signal signal) {
  return values[signal / 2] ^ -uint64_t{signal & 1U};
}

/// Builds a netlist, folding constants and pass-through gates and merging duplicates as it goes.
class NetlistBuilder {
 public:
  explicit NetlistBuilder(int channels) { netlist_.channels = channels; }

  /// A gate with one of the 16 operations of engine/nn/gates.h.
  Signal add(int operation, Signal a, Signal b);

  Signal join(bool isXor, Signal a, Signal b) { return add(isXor ? 6 : 1, a, b); }
  /// A copy of a netlist on these inputs. Returns its outputs.
  std::vector<Signal> include(const Netlist& netlist, const std::vector<Signal>& inputs);
  Signal choose(Signal condition, Signal ifTrue, Signal ifFalse);

  /// All gates so far, without outputs.
  [[nodiscard]] const Netlist& netlist() const { return netlist_; }
  /// In place of `wanted`: the outputs are not the next inputs, and all are kept.
  static constexpr int noFeedback = -1;
  /// Keeps only the gates that can ever affect the first `wanted` channels. Channels that cannot become false.
  [[nodiscard]] Netlist finish(std::vector<Signal> outputs, int wanted) const;

 private:
  Signal intern(bool isXor, Signal a, Signal b);

  Netlist netlist_;
  std::unordered_map<uint64_t, Signal> known_;
};

}  // namespace kiln
