#include "engine/gates/proof.h"

#include <fmt/format.h>

#include "engine/automata/lasting.h"
#include "engine/automata/trials.h"
#include "engine/base/numbers.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"
#include "engine/circuit/life_rule.h"
#include "engine/circuit/sat.h"

namespace kiln {
namespace {

constexpr size_t mostNodes = 12'000'000;

/// Unrolls the steps into one circuit whose inputs are the start. A rule that works forgets its start as it goes, so
/// after each step the cells that are proved constant become constants, which keeps every question small.
class Prover {
 public:
  Prover(const Netlist& netlist, const automata::Goal& goal, double seconds, std::stop_token stop)
      : netlist_(netlist),
        goal_(goal),
        task_(goal.task()),
        grid_(goal.trainingGrid()),
        cells_(task_.height * task_.width),
        seconds_(seconds),
        stop_(std::move(stop)),
        builder_(static_cast<int>(ceilDiv(int64_t{netlist.channels} * cells_, neighbourhood))),
        sat_(builder_.netlist(), [this] { return stopped(); }) {
    Random random(1);
    for (std::vector<uint64_t>& samples : samples_) {
      for (uint32_t node = 0; node < builder_.netlist().firstGate(); ++node)
        samples.push_back(node == 0 ? 0 : random.word());
    }
  }

  Proof run() {
    std::vector<Signal> state = builder_.netlist().ownInputs();
    std::vector<Signal> wanted(state.begin(), state.begin() + cells_);
    const std::optional<LifeRule> life = goal_.trueRule();
    for (int step = 0; step < task_.steps; ++step) {
      if (stopped()) return undecided();
      if (builder_.netlist().nodeCount() + 2 * cells_ * netlist_.gates.size() > mostNodes)
        return {Proof::Outcome::Undecided, "The unrolled circuit is too large to decide; try a smaller grid."};
      state = advanced(netlist_, state);
      if (life) wanted = advanced(life->netlist(), wanted);
      if (step + 1 < task_.steps) settle(state);
    }
    if (const std::optional<Array> pattern = goal_.patternOn(task_.height, task_.width))
      wanted.assign(pattern->floats().begin(), pattern->floats().end());
    return compare(state, wanted);
  }

 private:
  [[nodiscard]] bool stopped() const { return stop_.stop_requested() || stopwatch_.seconds() > seconds_; }

  [[nodiscard]] Proof undecided() const {
    return {Proof::Outcome::Undecided, stop_.stop_requested() ? "It was cancelled."
                                                              : "Neither a proof nor a failing start was found in " +
                                                                    formatDuration(seconds_) + "."};
  }

  /// States are [channels, cells].
  std::vector<Signal> advanced(const Netlist& rule, const std::vector<Signal>& state) {
    std::vector<Signal> next(static_cast<size_t>(rule.channels) * cells_);
    std::vector<Signal> around(static_cast<size_t>(rule.channels) * neighbourhood);
    for (int cell = 0; cell < cells_; ++cell) {
      for (int input = 0; input < countOf(around); ++input) {
        const int from = grid_.neighbour(cell, input % neighbourhood);
        around[input] = from < 0 ? 0 : state[input / neighbourhood * cells_ + from];
      }
      const std::vector<Signal> outputs = builder_.include(rule, around);
      for (int channel = 0; channel < rule.channels; ++channel) next[channel * cells_ + cell] = outputs[channel];
    }
    return next;
  }

  void simulate() {
    for (std::vector<uint64_t>& samples : samples_) samples = builder_.netlist().evaluate(std::move(samples));
  }

  [[nodiscard]] bool seemsFalse(Signal signal) const {
    return std::ranges::all_of(samples_,
                               [&](const std::vector<uint64_t>& samples) { return wordOf(samples, signal) == 0; });
  }

  /// A start that the solver found joins the samples.
  void keepExample() {
    std::vector<uint64_t>& samples = samples_.front();
    samples.resize(builder_.netlist().firstGate());
    for (uint32_t node = 1; node < samples.size(); ++node)
      samples[node] = samples[node] << 1 | uint64_t{sat_.valueOf(node)};
    simulate();
  }

  void settle(std::vector<Signal>& state) {
    constexpr int conflicts = 1000;
    simulate();
    for (Signal& bit : state) {
      const Signal usual = wordOf(samples_.back(), bit) & 1U;
      if (bit <= 1 || !seemsFalse(bit ^ usual) || stopped()) continue;
      const Sat::Answer answer = sat_.canBeTrue(bit ^ usual, conflicts);
      if (answer == Sat::Answer::Never) bit = usual;
      if (answer == Sat::Answer::Sometimes) keepExample();
    }
  }

  [[nodiscard]] Proof refutation(int at, const std::function<bool(uint32_t)>& inputAt) const {
    Proof proof{Proof::Outcome::Refuted,
                fmt::format("From one start, the cell in column {} and row {} is wrong after step {}.",
                            at % task_.width, at % cells_ / task_.width, task_.steps),
                BitPlanes(netlist_.channels, cells_)};
    for (int bit = 0; bit < netlist_.channels * cells_; ++bit) {
      if (inputAt(1 + bit)) proof.start.set(bit / cells_, bit % cells_);
    }
    return proof;
  }

  Proof compare(const std::vector<Signal>& state, std::vector<Signal> wrong) {
    for (size_t at = 0; at < wrong.size(); ++at) wrong[at] = builder_.join(true, state[at], wrong[at]);
    simulate();
    for (const std::vector<uint64_t>& samples : samples_) {
      for (int at = 0; at < countOf(wrong); ++at) {
        if (const uint64_t starts = wordOf(samples, wrong[at]); starts != 0)
          return refutation(at, [&](uint32_t node) { return (samples[node] >> std::countr_zero(starts) & 1U) != 0; });
      }
    }
    // Every cell gets a short try before any gets a long one, so that one hard question cannot hide an easy failure.
    for (const int conflicts : {1000, 30'000, Sat::noLimit}) {
      for (int at = 0; at < countOf(wrong); ++at) {
        if (wrong[at] != 0 && stopped()) return undecided();
        const Sat::Answer answer = sat_.canBeTrue(wrong[at], conflicts);
        if (answer == Sat::Answer::Sometimes) return refutation(at, [&](uint32_t node) { return sat_.valueOf(node); });
        if (answer == Sat::Answer::Never) wrong[at] = 0;
      }
    }
    if (std::ranges::max(wrong) != 0) return undecided();
    return {Proof::Outcome::Proved,
            fmt::format("The rule is right after step {} from all 2^{} starts of the {}×{} grid.", task_.steps,
                        netlist_.channels * cells_, task_.width, task_.height)};
  }

  const Netlist& netlist_;
  const automata::Goal& goal_;
  const automata::TaskSettings& task_;
  Grid grid_;
  int cells_;
  double seconds_;
  std::stop_token stop_;
  Stopwatch stopwatch_;
  NetlistBuilder builder_;
  Sat sat_;
  std::array<std::vector<uint64_t>, 4> samples_;  // Each holds every node's values for 64 starts.
};

}  // namespace

bool canProveStaying(const automata::Goal& goal) {
  const automata::TaskSettings& task = goal.task();
  return task.kind->drawsPattern && task.start != automata::Start::Random && !task.asynchronous();
}

Proof proveStaying(const GateAutomaton& automaton, const automata::Goal& goal) {
  constexpr int patience = 1000;
  if (!canProveStaying(goal)) throw Error("only a synchronous pattern with one start can be proved to stay");
  const int steps = goal.task().steps;
  const Grid grid = goal.judgedGrid();
  Random unused(0);
  automata::State state = automaton.firstState(goal.task().start, grid, unused);
  const automata::Cases cases{grid, state.rounded(automaton.channels()), steps,
                              automata::Oracle(goal, grid).targetOf(state)};
  const std::unique_ptr<automata::Stepper> stepper = automaton.bitStepper(grid, goal.channels());
  for (int step = 0; step < steps; ++step) stepper->step(state, automata::fireMask(grid, 1, 0, 0).plane(0));
  if (const int64_t wrong = cases.wrongValues(state); wrong > 0)
    return {Proof::Outcome::Refuted, fmt::format("The pattern has {} wrong values after step {}.", wrong, steps),
            cases.start};

  const automata::Lasting lasting = watchStates(state, *stepper, cases, patience, 1, unused);
  if (lasting.mostWrong > 0)
    return {Proof::Outcome::Refuted, fmt::format("The pattern is right after step {}, but does not stay.", steps),
            cases.start};
  if (lasting.period == 0) {
    return {Proof::Outcome::Undecided,
            fmt::format("The pattern stays for {} steps, but its state does not repeat in them.", patience)};
  }
  return {Proof::Outcome::Proved,
          fmt::format("The pattern is right after step {}, and stays for ever: its whole state repeats with period {}.",
                      steps, lasting.period)};
}

bool canProve(const automata::Goal& goal) {
  return hasTrials(goal) && goal.task().start == automata::Start::Random && !goal.task().asynchronous();
}

Proof prove(const Netlist& netlist, const automata::Goal& goal, double seconds, const std::stop_token& stop) {
  if (!canProve(goal)) throw Error("only a synchronous task with a random start can be proved");
  if (netlist.channels * goal.trainingGrid().cells() > int64_t{mostNodes})
    return {Proof::Outcome::Undecided, "The grid is too large to decide."};
  return Prover(netlist, goal, seconds, stop).run();
}

}  // namespace kiln
