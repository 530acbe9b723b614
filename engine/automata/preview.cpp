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

Array filmOf(const Showcase& showcase, const Automaton& automaton, Device& device) {
  const auto scored = static_cast<int>(showcase.target.shape()[0]);
  const std::unique_ptr<Stepper> stepper = automaton.stepper(showcase.grid, scored, {device});
  State state = showcase.start;
  std::vector<float> frames;
  for (int step = 0; step <= showcase.fire.planes(); ++step) {
    if (step > 0) stepper->step(state, showcase.fire.plane(step - 1));
    const Array frame = state.toArray(scored, showcase.grid);
    frames.insert(frames.end(), frame.floats().begin(), frame.floats().end());
  }
  return {{showcase.fire.planes() + 1, scored, showcase.grid.height, showcase.grid.width}, std::move(frames)};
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
  const Array wanted = targetFor(goal, grid, start).toArray(goal.channels(), grid);
  Array target({goal.channels(), grid.height, grid.width}, {wanted.floats().begin(), wanted.floats().end()});
  if (!automaton && goal.palette().ground == Palette::Colour{255, 255, 255}) {
    for (int colour = 0; colour < 3; ++colour) std::ranges::fill(start.bits().plane(colour), 0);
  }
  return {grid, std::move(start), std::move(fire), std::move(target)};
}

Array RolloutProbe::frame(int step, bool wantsSoft) const {
  const auto values = (wantsSoft && soft ? *soft : hard).floats().subspan(step * target.size(), target.size());
  return {target.shape(), {values.begin(), values.end()}};
}

CellErrors::CellErrors(const Array& frame, const Array& target, bool inFullColour)
    : shares({DType::F32, {1, target.shape()[1], target.shape()[2]}}) {
  const std::span<float> cells = shares.floats();
  for (int64_t at = 0; at < target.size(); ++at) {
    if (std::isnan(target.floats()[at])) continue;
    const float gap = std::abs(frame.floats()[at] - target.floats()[at]);
    const float share = !(gap <= 0.5F) ? 1 : inFullColour ? std::min(4 * gap, 1.F) : 0;
    cells[at % cells.size()] = std::max(cells[at % cells.size()], share);
  }
  wrong = std::ranges::count(cells, 1.F);
}

std::shared_ptr<const RolloutProbe> previewOf(const Goal& goal, const Automaton& automaton, Device& device,
                                              uint32_t seed) {
  const Showcase showcase = makeShowcase(goal, &automaton, seed);
  auto probe = std::make_shared<RolloutProbe>();
  probe->target = showcase.target;
  probe->hard = filmOf(showcase, automaton, device);
  if (automaton.hasSoftForm()) probe->soft = filmOf(showcase, *automaton.softForm(), device);
  probe->palette = automaton.palette;
  probe->isExample = goal.task().kind->bringsStarts;
  return probe;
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

  probe->hard = filmOf(showcase_, automaton, device);
  return probe;
}

}  // namespace kiln::automata
