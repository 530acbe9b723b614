#pragma once

#include <memory>
#include <optional>

#include "engine/automata/goal.h"

namespace kiln::automata {

/// Judges automata as they would be deployed, on starts that training has not seen.
class Evaluator {
 public:
  struct Result {
    double wrongPerStart;  ///< Wrong scored values, at the worst of the steps that count.
    double wrongShare;     ///< The same, as a share of the scored values.
    bool solved;
    int period = 0;  ///< If not 0, the pattern must stay, and the one start's state repeats after so many steps.
  };

  /// The automata to come must have so many channels.
  Evaluator(std::shared_ptr<const Goal> goal, int channels, uint32_t seed);

  /// Uses the goal's exam if it has one. Otherwise it tries 64 fresh starts and, if they pass, 1,024 more. An
  /// asynchronous automaton may average 0.1 wrong values a start; any other none.
  /// A pattern must hold through any extra steps. With a pool it must hold for ten times as long, and with damage
  /// it must then be whole again within one more rollout.
  /// A behaviour other than `grow` takes the place of those two rules.
  /// Without `confirm`, it leaves out the work that only serves to report solved, and never reports it.
  Result operator()(const Automaton& automaton, Device& device, int iteration, bool confirm = true);

  /// A cheap look at one start of a pattern, at the task's last step alone. It never reports solved.
  [[nodiscard]] Result onArrival(const Automaton& automaton, Device& device, int iteration) const;

  /// All that the task asks, if it has few cases. The starts have all of the automaton's channels.
  [[nodiscard]] std::optional<Cases> everyCase(const Automaton& automaton);

 private:
  Result sitExam(const Automaton& automaton, Device& device, bool confirm) const;
  /// The mean of wrong values over one batch of fresh starts.
  double tryBatch(const Automaton& automaton, Stepper& stepper, Random& random);

  int period_ = 0;  // Of the last batch.
  std::shared_ptr<const Goal> goal_;
  uint32_t seed_;
  std::shared_ptr<const Exam> exam_;
  Grid grid_;
  std::optional<Oracle> oracle_;  // Without an exam.
};

}  // namespace kiln::automata
