#pragma once

#include "engine/circuit/bit_planes.h"
#include "engine/compile/device.h"
#include "engine/models/logic_ca/model/rule.h"

namespace kiln::logic_ca {

/// Which cells update in a step. Hard and soft runs with one seed agree on it.
BitPlanes fireMask(const Grid& grid, double fireRate, uint32_t seed, int step);

/// Steps the soft automaton one at a time, so that memory does not grow with the steps.
class SoftStepper {
 public:
  /// States are [channels, batch, height, width].
  SoftStepper(Device& device, const Rule& rule, const Grid& grid);
  [[nodiscard]] const Array& step(const Array& state, const BitPlanes& fire);

 private:
  Input state_;
  Input fire_;
  Program program_;
};

struct Simulation {
  int steps;
  bool soft = false;
  uint32_t seed = 1;
  /// If set, it sees the state after every step.
  std::function<void(const Array&)> watch{};
};

/// The state some steps after a start. Both are [channels, batch, height, width].
Array simulate(Device& device, const Rule& rule, const Array& start, const Simulation& simulation);

}  // namespace kiln::logic_ca
