#include "engine/automata/preview.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "engine/automata/streams.h"

namespace kiln::automata {
namespace {

/// The first case of the exam, which is held out if any is.
Showcase ofExample(const Goal& goal, const Automaton* automaton) {
  const Cases first = goal.exam(goal.channels())->reported.subset(std::array{0});
  const Grid& grid = first.grid;
  Array target({goal.channels(), grid.height, grid.width}, first.wanted.toFloats(goal.channels()));
  for (int64_t at = 0; first.scored && at < target.size(); ++at) {
    if (!first.scored->get(static_cast<int>(at / grid.cells()), at % grid.cells())) target.floats()[at] = NAN;
  }
  Random unused(0);
  return {grid, automaton ? automaton->stateOf(first.start) : State(first.start),
          BitPlanes::random(first.steps, grid.cells(), 1, unused), std::move(target)};
}

Tensor softStates(const Goal& goal, const Showcase& showcase, const Unroll& unroll) {
  std::optional<Tensor> fire;
  if (goal.task().asynchronous()) fire = constant(State(showcase.fire).toArray(goal.task().steps, showcase.grid));
  const Tensor start = constant(showcase.start.toArray(showcase.start.channels(), showcase.grid));
  return squeeze(slice(unroll(start, goal.task().steps, fire), 1, 0, goal.channels()), 2);
}

}  // namespace

Showcase makeShowcase(const Goal& goal, const Automaton* automaton, uint32_t seed) {
  const TaskSettings& task = goal.task();
  if (task.kind->bringsStarts) return ofExample(goal, automaton);
  const Grid grid = goal.judgedGrid();
  Random random(seed, streams::preview);
  State start = automaton ? automaton->firstState(task.start, grid, random)
                          : State(makeStart(task.start, goal.channels(), grid, random));
  BitPlanes fire = BitPlanes::random(task.steps, grid.cells(), task.fireRate, random);
  Array target({goal.channels(), grid.height, grid.width},
               Oracle(goal, grid).targetOf(start).toFloats(goal.channels()));
  return {grid, std::move(start), std::move(fire), std::move(target)};
}

Preview::Preview(Device& device, const Goal& goal, const Automaton& automaton, const Unroll& unroll, uint32_t seed)
    : showcase_(makeShowcase(goal, &automaton, seed)),
      isExample_(goal.task().kind->bringsStarts),
      soft_(device.compile({softStates(goal, showcase_, unroll)})) {}

std::shared_ptr<const RolloutProbe> Preview::operator()(const Automaton& automaton, Device& device) {
  auto probe = std::make_shared<RolloutProbe>();
  soft_.run();
  probe->target = showcase_.target;
  probe->soft = soft_.output();
  probe->palette = automaton.palette;
  probe->isExample = isExample_;

  const auto scored = static_cast<int>(showcase_.target.shape()[0]);
  const std::unique_ptr<Stepper> stepper = automaton.stepper(showcase_.grid, scored, {device});
  State state = showcase_.start;
  std::vector<float> hard;
  for (int step = 0; step <= showcase_.fire.planes(); ++step) {
    if (step > 0) stepper->step(state, showcase_.fire.plane(step - 1));
    const Array frame = state.toArray(scored, showcase_.grid);
    std::ranges::copy(frame.floats(), std::back_inserter(hard));
  }
  probe->hard = Array(probe->soft.shape(), std::move(hard));
  return probe;
}

}  // namespace kiln::automata
