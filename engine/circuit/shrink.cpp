#include "engine/circuit/shrink.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/base/stopwatch.h"
#include "engine/circuit/resynthesis.h"
#include "engine/circuit/sat.h"

namespace kiln {
namespace {

constexpr int mergeConflicts = 2000;
constexpr int proofConflicts = 200'000;

/// Unwinds the work when its effort is spent.
struct EffortSpent {};

/// Copies gates into a builder, replacing each new one by an earlier node that is proved equal to it or its inverse.
class Merger {
 public:
  Merger(int channels, const std::function<bool()>& stopped)
      : builder_(channels),
        sat_(builder_.netlist(), stopped),
        signatures_(builder_.netlist().firstGate()),
        examples_(signatures_.size()) {
    Random random(1);
    for (uint32_t node = 0; node < signatures_.size(); ++node) {
      for (uint64_t& word : signatures_[node]) word = node == 0 ? 0 : random.word();
      classOf(2 * node).push_back(normal(2 * node));
    }
  }

  Signal add(bool isXor, Signal a, Signal b) {
    const Signal signal = builder_.join(isXor, a, b);
    if (signal / 2 < builder_.netlist().firstGate()) return signal;
    if (!merged_.contains(signal / 2)) merged_[signal / 2] = representative(signal & ~1U);
    return merged_[signal / 2] ^ (signal & 1U);
  }

  [[nodiscard]] const NetlistBuilder& builder() const { return builder_; }

 private:
  using Signature = std::array<uint64_t, 16>;

  /// The polarity that is false on the first random input.
  [[nodiscard]] Signal normal(Signal signal) const {
    return (signal & ~1U) | static_cast<Signal>(signatures_[signal / 2][0] & 1U);
  }

  [[nodiscard]] Signature signatureOf(Signal signal) const {
    Signature words = signatures_[signal / 2];
    for (uint64_t& word : words) word ^= -uint64_t{signal & 1U};
    return words;
  }

  std::vector<Signal>& classOf(Signal signal) { return classes_[signatureOf(normal(signal))]; }

  void simulateNewGates() {
    for (const Netlist& netlist = builder_.netlist(); signatures_.size() < netlist.nodeCount();) {
      const Netlist::Gate& gate = netlist.gateAt(signatures_.size());
      Signature words = signatureOf(gate.a);
      const Signature other = signatureOf(gate.b);
      for (size_t i = 0; i < words.size(); ++i) words[i] = gate.apply(words[i], other[i]);
      signatures_.push_back(words);
      examples_.push_back(gate.apply(wordOf(examples_, gate.a), wordOf(examples_, gate.b)));
    }
  }

  /// The last 64 inputs that told two nodes apart tend to tell others apart too.
  void keepExample() {
    examples_.resize(builder_.netlist().firstGate());
    for (uint32_t node = 1; node < examples_.size(); ++node)
      examples_[node] = examples_[node] << 1 | uint64_t{sat_.valueOf(node)};
    examples_ = builder_.netlist().evaluate(std::move(examples_));
  }

  Signal representative(Signal node) {
    simulateNewGates();
    const Signal own = normal(node);
    std::vector<Signal>& others = classOf(node);
    int tries = 0;
    for (const Signal other : others) {
      if (wordOf(examples_, other) != wordOf(examples_, own)) continue;
      if (++tries > 16) break;
      const Signal difference = builder_.join(true, own, other);
      simulateNewGates();
      const Sat::Answer answer = sat_.canBeTrue(difference, mergeConflicts);
      if (answer == Sat::Answer::Never) return other ^ (own & 1U);
      if (answer == Sat::Answer::Sometimes) keepExample();
    }
    others.push_back(own);
    return node;
  }

  NetlistBuilder builder_;
  Sat sat_;
  std::vector<Signature> signatures_;
  std::vector<uint64_t> examples_;
  std::map<Signature, std::vector<Signal>> classes_;
  std::map<uint32_t, Signal> merged_;
};

Netlist merged(const Netlist& netlist, int wanted, const std::function<bool()>& stopped) {
  Merger merger(netlist.channels, stopped);
  std::vector<Signal> outputs = netlist.copyGates(netlist.ownInputs(), [&](bool isXor, Signal a, Signal b) {
    if (stopped()) throw EffortSpent();
    return merger.add(isXor, a, b);
  });
  return merger.builder().finish(std::move(outputs), wanted);
}

}  // namespace

bool provedEqual(const Netlist& first, const Netlist& second, const std::vector<int>& outputs,
                 const std::function<bool()>& stopped) {
  NetlistBuilder both(first.channels);
  const std::vector<Signal> ofFirst = both.include(first, first.ownInputs());
  const std::vector<Signal> ofSecond = both.include(second, first.ownInputs());
  Sat sat(both.netlist(), stopped);
  return std::ranges::all_of(outputs, [&](int output) {
    if (stopped && stopped()) return false;
    return sat.canBeTrue(both.join(true, ofFirst[output], ofSecond[output]), proofConflicts) == Sat::Answer::Never;
  });
}

Shrunk shrink(const Netlist& netlist, int wanted, const Effort& effort) {
  const Stopwatch elapsed;
  const auto stopped = [&] {
    const double share = elapsed.seconds() / effort.seconds;
    if (effort.progress) effort.progress(std::min(share, 1.0));
    return share >= 1 || effort.stop.stop_requested();
  };
  try {
    Netlist best = merged(netlist, wanted, stopped);
    if (wanted != NetlistBuilder::noFeedback) {
      Netlist other = merged(resynthesised(best), wanted, stopped);
      if (other.gates.size() < best.gates.size()) best = std::move(other);
    }
    if (provedEqual(netlist, best, best.liveOutputs(wanted), stopped)) return {std::move(best), true};
    return {netlist, !stopped()};
  } catch (const EffortSpent&) {
    return {netlist, false};
  }
}

}  // namespace kiln
