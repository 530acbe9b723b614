#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "engine/base/numbers.h"
#include "engine/circuit/decision_diagram.h"
#include "engine/export/formats.h"
#include "engine/io/pattern.h"

namespace kiln {
namespace {

/// The order in which a rule tree asks for the neighbours.
constexpr std::array<int, neighbourhood> askingOrder{0, 2, 6, 8, 1, 3, 5, 7, centre};
constexpr int mostStates = 256;

/// A node of the tree stands for what is left of each output's function once some neighbours are known.
class RuleTree {
 public:
  RuleTree(const Circuit& circuit, bool withOutside) : channels_(circuit.liveOutputs), outside_(withOutside ? 1 : 0) {
    const Netlist& netlist = circuit.netlist;
    std::vector<Signal> inputs(circuit.inputCount());
    for (int at = 0; at < neighbourhood * countOf(channels_); ++at)
      inputs[channels_[at % channels_.size()] * neighbourhood + askingOrder.at(at / channels_.size())] =
          2 * diagram_.variable(at);
    const auto function = [&](Signal signal) { return diagram_.join(true, signal / 2, signal & 1U); };
    const std::vector<Signal> outputs = netlist.copyGates(
        inputs, [&](bool isXor, Signal a, Signal b) { return 2 * diagram_.join(isXor, function(a), function(b)); });
    Functions all;
    for (const int channel : channels_) all.push_back(function(outputs[channel]));
    nodeFor(0, all);
  }

  [[nodiscard]] int states() const { return (1 << channels_.size()) + outside_; }
  [[nodiscard]] std::string text() const {
    return fmt::format("@TREE\nnum_states={}\nnum_neighbors=8\nnum_nodes={}\n{}", states(), nodes_.size(), lines_);
  }

 private:
  using Functions = std::vector<uint32_t>;

  int nodeFor(int asked, const Functions& functions) {
    if (const auto found = nodes_.find({asked, functions}); found != nodes_.end()) return found->second;
    std::vector<int> branches;
    for (int state = 0; state < states(); ++state) {
      Functions rest = functions;
      for (int bit = 0; bit < countOf(channels_); ++bit) {
        for (uint32_t& function : rest)
          function =
              diagram_.given(function, asked * channels_.size() + bit, (std::max(0, state - outside_) >> bit & 1) != 0);
      }
      uint32_t next = 0;
      for (size_t bit = 0; bit < rest.size(); ++bit) next |= (rest[bit] & 1U) << bit;
      branches.push_back(asked + 1 < neighbourhood ? nodeFor(asked + 1, rest)
                         : state < outside_        ? 0
                                                   : static_cast<int>(next) + outside_);
    }
    lines_ += fmt::format("{} {}\n", neighbourhood - asked, fmt::join(branches, " "));
    if (lines_.size() > 32 << 20) throw DecisionDiagram::TooLarge();
    return nodes_.emplace(std::pair(asked, functions), countOf(nodes_)).first->second;
  }

  std::vector<int> channels_;
  int outside_;
  DecisionDiagram diagram_;
  std::map<std::pair<int, Functions>, int> nodes_;
  std::string lines_;
};

}  // namespace

std::string toGolly(const Circuit& circuit, const std::string& name) {
  if (!circuit.rule) throw InputError("", "only an automaton can become a Golly rule");
  const GateAutomaton& rule = *circuit.rule;
  if (name.empty() ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") != std::string::npos)
    throw InputError(name, "Golly names a rule after its file, which may hold only letters, digits, - and _");
  const std::vector<uint64_t> onEmpty = circuit.netlist.evaluate(std::vector<uint64_t>(circuit.netlist.firstGate()));
  // Golly takes it for granted that empty space stays empty. Where it would not, a state of its own marks the outside.
  const bool withOutside =
      std::ranges::any_of(circuit.netlist.outputs, [&](Signal output) { return wordOf(onEmpty, output) != 0; });
  const int channels = countOf(circuit.liveOutputs);
  if (channels > 8 || (1 << channels) + int{withOutside} > mostStates) {
    throw InputError("", fmt::format("Golly has at most {} states, but the rule needs {} channels, which make 2^{} "
                                     "states{}; train it with fewer channels",
                                     mostStates, channels, channels,
                                     withOutside ? ", and one more for the space outside the grid" : ""));
  }
  try {
    const RuleTree tree(circuit, withOutside);
    std::string text =
        fmt::format("@RULE {}\n\nMade by Kiln: {}.\nFrom the lowest bit up, a state{} holds the channels {}.\n", name,
                    circuit.counts(), withOutside ? " less 1" : "", fmt::join(circuit.liveOutputs, ", "));
    if (withOutside)
      text +=
          "State 0 is outside the grid: it reads as zeros and never changes. Fill the grid with the other states.\n";
    if (rule.scene)
      text += fmt::format("It was trained on the grid of {}{}.\n", name,
                          gollyGrid(rule.boundary, rule.scene->width, rule.scene->height));
    else
      text += fmt::format("It was trained on a bounded grid, {}:{}WIDTH,HEIGHT.\n", name,
                          rule.boundary == Boundary::Periodic ? 'T' : 'P');
    text += rule.fireRate < 1 ? "Its cells updated at random; in Golly every cell updates.\n\n" : "\n";
    text += tree.text() + "\n@COLORS\n";
    for (int state = int{withOutside}; state < tree.states(); ++state) {
      const int bits = state - int{withOutside};
      const auto level = [&](int part) -> int {
        if (!rule.palette.empty()) return rule.palette.entries[bits % rule.palette.entries.size()].at(part);
        return (bits >> part % rule.scoredChannels & 1) * 255;
      };
      text += fmt::format("{} {} {} {}\n", state, level(0), level(1), level(2));
    }
    return text;
  } catch (const DecisionDiagram::TooLarge&) {
    throw InputError("", fmt::format("the rule's {} channels fit Golly's states, but it tells so many neighbourhoods "
                                     "apart that its rule tree would be too large",
                                     channels));
  }
}

}  // namespace kiln
