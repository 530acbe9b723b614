#include "engine/models/logic_ca/simulate.h"

#include "engine/circuit/simulator.h"
#include "engine/models/logic_ca/rollout.h"
#include "engine/models/logic_ca/streams.h"

namespace kiln::logic_ca {
namespace {

Grid gridOf(const Rule& rule, const Array& state) {
  const Shape& shape = state.shape();
  return {static_cast<int>(shape[0]), static_cast<int>(shape[1]), static_cast<int>(shape[2]), rule.boundary};
}

BitPlanes fireMask(const Rule& rule, const Grid& grid, uint32_t seed, int step) {
  Random random(seed, streams::fire, step);
  return BitPlanes::random(1, grid.cells(), rule.fireRate, random);
}

}  // namespace

Array simulateHard(const Rule& rule, const Array& start, int steps, uint32_t seed) {
  const Grid grid = gridOf(rule, start);
  const int channels = rule.wiring->channels;
  BitPlanes state(channels, grid.cells());
  const std::span<const float> given = start.floats();
  for (int64_t at = 0; at < std::ssize(given); ++at) {
    if (given[at] > 0.5F) state.set(static_cast<int>(at % channels), at / channels);
  }
  const Netlist netlist = rule.netlist(channels);
  Simulator simulator(grid);
  for (int step = 0; step < steps; ++step) simulator.step(netlist, state, fireMask(rule, grid, seed, step).plane(0));
  Array result(start.type());
  const std::span<float> values = result.floats();
  for (int64_t at = 0; at < std::ssize(values); ++at)
    values[at] = state.get(static_cast<int>(at % channels), at / channels) ? 1 : 0;
  return result;
}

Array simulateSoft(Device& device, const Rule& rule, const Array& start, int steps, uint32_t seed) {
  const Grid grid = gridOf(rule, start);
  const Variable state(device.eval(transpose(constant(start), {3, 0, 1, 2})));
  const Input fire({1, grid.batch, grid.height, grid.width});
  const Tensor coefficients = constant(device.eval(softCoefficients(constant(rule.logits))));
  // One step at a time, so that memory does not grow with the steps.
  Program program =
      device.compile({}, {{state, select(rollout(rule.wiring, rule.boundary, 1, coefficients, state, fire), 0, 1)}});
  for (int step = 0; step < steps; ++step) {
    program.set(fire, Array(fire.shape(), fireMask(rule, grid, seed, step).toFloats(1)));
    program.run();
  }
  return device.eval(transpose(state, {1, 2, 3, 0}));
}

}  // namespace kiln::logic_ca
