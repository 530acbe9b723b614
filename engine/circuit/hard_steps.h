#pragma once

#include "engine/circuit/bit_planes.h"
#include "engine/circuit/netlist.h"
#include "engine/cpu/kernel.h"

namespace kiln {

/// Some steps of a hard automaton, as an op: (state[, fire]) to the last state. Both are planes as `BitPlanes::packed`
/// gives them; the state has one for each channel, and the fire masks one for each step.
class HardSteps final : public Op {
 public:
  HardSteps(Netlist netlist, const Grid& grid, int steps) : netlist_(std::move(netlist)), grid_(grid), steps_(steps) {}

  [[nodiscard]] const Netlist& netlist() const { return netlist_; }
  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] int steps() const { return steps_; }
  [[nodiscard]] std::string name() const override { return "hardSteps"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;

 private:
  Netlist netlist_;
  Grid grid_;
  int steps_;
};

void addHardStepsKernels(CpuKernels& kernels);

}  // namespace kiln
