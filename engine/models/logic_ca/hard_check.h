#pragma once

#include "engine/circuit/simulator.h"
#include "engine/models/logic_ca/settings.h"

namespace kiln::logic_ca {

/// Tests hard circuits against a task, bit-sliced, on starts that training has not seen.
class HardCheck {
 public:
  struct Result {
    double wrongPerStart;  ///< Wrong scored values at the last step.
    double wrongShare;     ///< The same, as a share of the scored values.
    bool solved;
  };

  HardCheck(const Settings& settings, const Array& target, uint32_t seed);

  /// Tries 64 fresh starts and, if the circuit passes, 1,024 more. An asynchronous circuit may average 0.1 wrong values
  /// a start; any other none. A one-step Life rule is tried on all 512 neighbourhoods instead.
  Result operator()(const Netlist& netlist, int iteration);

 private:
  /// The mean of wrong values over one batch of starts.
  double tryBatch(Random& random);

  TaskSettings task_;
  int channels_;
  uint32_t seed_;
  bool exhaustive_;
  Simulator simulator_;
  BitPlanes wanted_;
  std::optional<Simulator> trueRule_;
};

}  // namespace kiln::logic_ca
