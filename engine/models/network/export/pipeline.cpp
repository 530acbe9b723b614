#include "engine/models/network/export/pipeline.h"

#include <fmt/format.h>

#include <bit>

#include "engine/base/text.h"

namespace kiln::network {
namespace {

/// How much lies between two registers: levels of gates, bits that are counted, or sums that are added.
constexpr int gatesInAStage = 4;
constexpr size_t bitsInAStage = 12;
constexpr size_t sumsInAStage = 3;

int bitsFor(int largest) { return std::max(1, 32 - std::countl_zero(static_cast<uint32_t>(largest))); }

/// A Verilog expression, and the most that it can be.
struct Bounded {
  std::string text;
  int largest;
};

class PipelineWriter {
 public:
  explicit PipelineWriter(const Classifier& classifier)
      : classifier_(classifier),
        netlist_(classifier.circuit.netlist),
        depths_(netlist_.depths()),
        delays_(depths_.size()) {}

  Pipeline write() && {
    writeInputs();
    writeGates();
    heading("Each class counts its true outputs.");
    std::vector<Bounded> counts = writeCounts();
    heading("The counts meet in pairs, and the earlier class wins a tie.");
    const Bounded best = writeTournament(counts);
    text_ += fmt::format("  assign best = {};\n", best.text);
    for (int group = 0; group < countOf(counts); ++group)
      text_ += fmt::format("  assign counts[{} +: {}] = {};\n", group * classifier_.countBits(),
                           classifier_.countBits(), counts[group].text);
    return {std::move(text_), latency_, bitsFor(best.largest)};
  }

 private:
  void heading(std::string_view words) { text_ += fmt::format("\n  // {}\n", words); }

  Bounded registered(const std::string& name, const Bounded& value) {
    const std::string range = value.largest > 1 ? fmt::format("[{}:0] ", bitsFor(value.largest) - 1) : "";
    text_ += fmt::format("  reg {0}{1}; always @(posedge clk) {1} <= {2};\n", range, name, value.text);
    return {name, value.largest};
  }

  Bounded registered(const Bounded& value) { return registered(fmt::format("r{}", ++registers_), value); }

  /// Stage 0 is the first after the inputs' registers.
  [[nodiscard]] int stageOf(uint32_t node) const { return std::max(0, depths_[node] - 1) / gatesInAStage; }

  /// A signal as a later stage sees it, through as many registers as that takes.
  std::string seenIn(int stage, Signal signal) {
    if (signal <= 1) return fmt::format("1'b{}", signal);
    const uint32_t node = signal / 2;
    const auto nameAfter = [&](int delay) {
      return classifier_.circuit.nodeName(node) + (delay == 0 ? "" : fmt::format("_{}", delay));
    };
    for (int& made = delays_[node]; made < stage - stageOf(node); ++made)
      registered(nameAfter(made + 1), {nameAfter(made), 1});
    const std::string name = nameAfter(stage - stageOf(node));
    return signal % 2 == 1 ? "~" + name : name;
  }

  void writeInputs() {
    heading("Pixels become bits.");
    const std::vector<bool> read = netlist_.readNodes();
    const int bits = countOf(classifier_.ranges);
    for (int input = 0; input < classifier_.circuit.inputCount(); ++input) {
      if (!read[1 + input]) continue;
      const auto [low, high] = classifier_.ranges[input % bits];
      const std::string value = fmt::format("pixels[{} +: 8]", 8 * (input / bits));
      std::vector<std::string> tests;
      if (low > 0) tests.push_back(fmt::format("{} >= 8'd{}", value, low));
      if (high < 255) tests.push_back(fmt::format("{} <= 8'd{}", value, high));
      registered(classifier_.circuit.nodeName(1 + input), {joined(tests, " && "), 1});
    }
    ++latency_;
  }

  void writeGates() {
    heading(fmt::format("The gates, with registers after every {} levels.", gatesInAStage));
    for (uint32_t node = netlist_.firstGate(); node < netlist_.nodeCount(); ++node) {
      const Netlist::Gate& gate = netlist_.gateAt(node);
      const std::string a = seenIn(stageOf(node), gate.a);
      const std::string b = seenIn(stageOf(node), gate.b);
      text_ += fmt::format("  wire {} = {} {} {};\n", classifier_.circuit.nodeName(node), a, gate.isXor ? '^' : '&', b);
    }
  }

  /// One stage of a tree of adders.
  std::vector<Bounded> added(const std::vector<Bounded>& terms, size_t each) {
    std::vector<Bounded> sums;
    for (size_t first = 0; first < terms.size(); first += each) {
      Bounded sum{"", 0};
      for (const Bounded& term : std::span(terms).subspan(first, std::min(each, terms.size() - first))) {
        sum.text += sum.text.empty() ? term.text : " + " + term.text;
        sum.largest += term.largest;
      }
      sums.push_back(registered(sum));
    }
    return sums;
  }

  std::vector<Bounded> writeCounts() {
    const int lastStage = stageOf(std::ranges::max_element(depths_) - depths_.begin());
    std::vector<std::vector<Bounded>> groups(classifier_.classes());
    for (int output = 0; output < countOf(netlist_.outputs); ++output) {
      // Braces keep an inverted bit one bit wide.
      groups[output / classifier_.groupSize()].push_back(
          {"{" + seenIn(lastStage + 1, netlist_.outputs[output]) + "}", 1});
    }
    latency_ += lastStage + 1;
    for (size_t each = bitsInAStage; groups[0].size() > 1; each = sumsInAStage) {
      for (std::vector<Bounded>& terms : groups) terms = added(terms, each);
      ++latency_;
    }
    std::vector<Bounded> counts;
    counts.reserve(groups.size());
    for (const std::vector<Bounded>& terms : groups) counts.push_back(terms[0]);
    return counts;
  }

  /// Returns the class, and delays the counts to come with it.
  Bounded writeTournament(std::vector<Bounded>& counts) {
    struct Entrant {
      Bounded count;
      Bounded number;
    };
    const int last = classifier_.classes() - 1;
    std::vector<Entrant> entrants;
    for (int group = 0; group <= last; ++group)
      entrants.push_back({counts[group], {fmt::format("{}'d{}", bitsFor(last), group), last}});
    for (; entrants.size() > 1; ++latency_) {
      std::vector<Entrant> winners;
      for (size_t at = 0; at < entrants.size(); at += 2) {
        const Entrant& first = entrants[at];
        const Entrant& second = entrants[std::min(at + 1, entrants.size() - 1)];
        const auto winning = [&](Bounded Entrant::* part) {
          const std::string choice = fmt::format("{} > {} ? {} : {}", second.count.text, first.count.text,
                                                 (second.*part).text, (first.*part).text);
          return registered({&first == &second ? (first.*part).text : choice, (first.*part).largest});
        };
        winners.push_back({winning(&Entrant::count), winning(&Entrant::number)});
      }
      entrants = std::move(winners);
      for (Bounded& count : counts) count = registered(count);
    }
    return entrants[0].number;
  }

  const Classifier& classifier_;
  const Netlist& netlist_;
  std::vector<int> depths_;
  std::vector<int> delays_;  // How many registers follow each node so far.
  std::string text_;
  int registers_ = 0;
  int latency_ = 0;
};

}  // namespace

Pipeline pipelineOf(const Classifier& classifier) { return PipelineWriter(classifier).write(); }

}  // namespace kiln::network
