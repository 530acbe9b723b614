#pragma once

#include "engine/circuit/simulator.h"
#include "engine/models/logic_ca/mend/trace.h"
#include "engine/models/logic_ca/model/settings.h"

namespace kiln::logic_ca {

/// Tests hard circuits against a task, bit-sliced, on starts that training has not seen.
class HardCheck {
 public:
  struct Result {
    double wrongPerStart;  ///< Wrong scored values, at the worst of the steps that count.
    double wrongShare;     ///< The same, as a share of the scored values.
    bool solved;
  };

  HardCheck(const Settings& settings, const Array& target, uint32_t seed);

  /// Tries 64 fresh starts and, if the circuit passes, 1,024 more. An asynchronous circuit may average 0.1 wrong values
  /// a start; any other none. A one-step Life rule is tried on all 512 neighbourhoods instead.
  /// The pattern must hold through any extra steps. With a pool it must hold for ten times as long, and with damage
  /// it must then be whole again within one more rollout.
  /// Without `confirm`, it stops after the first 64, and never says that the task is solved.
  Result operator()(const Netlist& netlist, int iteration, bool confirm = true);

  /// All that the task asks, if it has few cases.
  [[nodiscard]] const std::optional<Cases>& everyCase() const { return everyCase_; }

 private:
  /// The mean of wrong values over one batch of starts.
  double tryBatch(Random& random);

  void cutHoles(BitPlanes& state, Random& random) const;

  TaskSettings task_;
  int longest_;
  int holdUntil_;
  int damage_;
  int channels_;
  uint32_t seed_;
  bool exhaustive_;
  Simulator simulator_;
  BitPlanes wanted_;
  std::optional<Simulator> trueRule_;
  std::optional<Cases> everyCase_;
};

}  // namespace kiln::logic_ca
