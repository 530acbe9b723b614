#include "engine/automata/simulate.h"

#include "engine/automata/streams.h"
#include "engine/circuit/hard_steps.h"
#include "engine/models/logic_ca/rollout/rollout.h"

namespace kiln::logic_ca {
namespace {

Array simulateHard(Device& device, const Rule& rule, const Grid& grid, const Array& start,
                   const Simulation& simulation) {
  const Netlist netlist = rule.netlist(rule.wiring->channels);
  const Variable state(BitPlanes(start).packed());
  const Input fire({1, state.size(1)}, DType::I32);
  const bool asynchronous = rule.fireRate < 1;
  const auto current = [&] {
    return Array(start.shape(), BitPlanes(device.read(state), grid.cells()).toFloats(netlist.channels));
  };
  int done = 0;
  // Many steps to a run save the waits between them, unless something must happen there.
  for (const int stride : {asynchronous || simulation.watch ? 1 : 64, 1}) {
    if (simulation.steps - done < stride) continue;
    Program program = device.compile(
        {}, {{state, makeOp<HardSteps>(asynchronous ? std::vector<Tensor>{state, fire} : std::vector<Tensor>{state},
                                       netlist, grid, stride)}});
    for (; done + stride <= simulation.steps; done += stride) {
      if (asynchronous) program.set(fire, fireMask(grid, rule.fireRate, simulation.seed, done).packed());
      program.run();
      if (simulation.watch) simulation.watch(current());
    }
  }
  return current();
}

}  // namespace

BitPlanes fireMask(const Grid& grid, double fireRate, uint32_t seed, int step) {
  Random random(seed, streams::fire, step);
  return BitPlanes::random(1, grid.cells(), fireRate, random);
}

SoftStepper::SoftStepper(Device& device, const Rule& rule, const Grid& grid)
    : state_({rule.wiring->channels, grid.batch, grid.height, grid.width}),
      fire_({1, grid.batch, grid.height, grid.width}),
      program_(
          device.compile({select(rollout(rule.wiring, grid.boundary, 1,
                                         constant(device.eval(softCoefficients(constant(rule.logits)))), state_, fire_),
                                 0, 1)})) {}

const Array& SoftStepper::step(const Array& state, const BitPlanes& fire) {
  program_.set(state_, state);
  program_.set(fire_, Array(fire_.shape(), fire.toFloats(1)));
  program_.run();
  return program_.output();
}

Array simulate(Device& device, const Rule& rule, const Array& start, const Simulation& simulation) {
  const Shape& shape = start.shape();
  const Grid grid{static_cast<int>(shape[1]), static_cast<int>(shape[2]), static_cast<int>(shape[3]), rule.boundary};
  if (!simulation.soft) return simulateHard(device, rule, grid, start, simulation);
  SoftStepper stepper(device, rule, grid);
  Array state = start;
  for (int step = 0; step < simulation.steps; ++step) {
    state = stepper.step(state, fireMask(grid, rule.fireRate, simulation.seed, step));
    if (simulation.watch) simulation.watch(state);
  }
  return state;
}

}  // namespace kiln::logic_ca
