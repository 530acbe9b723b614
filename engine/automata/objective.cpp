#include "engine/automata/objective.h"

#include "engine/automata/damage.h"
#include "engine/automata/streams.h"

namespace kiln::automata {
namespace {

Array hostStarts(const Goal& goal, const Automaton& automaton, int count, Random random) {
  Grid grid = goal.trainingGrid();
  grid.batch = count;
  return automaton.firstState(goal.task().start, grid, random).toArray(automaton.channels(), grid);
}

Tensor freshStarts(const Goal& goal, const Automaton& automaton, const Batch& batch, int count) {
  if (goal.task().start != Start::Random) return constant(hostStarts(goal, automaton, count, Random(0)));
  const Grid grid = goal.trainingGrid();
  return randomBernoulli({automaton.channels(), count, grid.height, grid.width}, 0.5,
                         {batch.seed, streams::start, batch.iteration});
}

Tensor startOf(const Goal& goal, const Automaton& automaton, const Batch& batch) {
  if (!batch.pool) return freshStarts(goal, automaton, batch, batch.size);
  const Settings& settings = goal.settings();
  const Tensor places = randomIntegers({batch.size - 1}, settings.pool, {batch.seed, streams::pool, batch.iteration});
  Tensor drawn = gather(*batch.pool, places, 1);
  if (settings.damage > 0) drawn = withHoles(drawn, settings.damage, {batch.seed, streams::damage, batch.iteration});
  return concatenate({freshStarts(goal, automaton, batch, 1), drawn}, 1);
}

/// The newest end states take the place of the oldest. A discrete automaton is to go on from bits.
Update refill(const Variable& pool, const Tensor& ends, const Automaton& automaton) {
  return {pool, concatenate({slice(pool, 1, ends.size(1)), automaton.isDiscrete() ? round(ends) : ends}, 1)};
}

}  // namespace

std::optional<Variable> makePool(const Goal& goal, const Automaton& automaton, uint32_t seed) {
  if (goal.settings().pool == 0) return std::nullopt;
  return Variable(hostStarts(goal, automaton, goal.settings().pool, Random(seed, streams::pool)));
}

Objective makeObjective(const Goal& goal, const Automaton& automaton, const Unroll& unroll, const Batch& batch) {
  const Settings& settings = goal.settings();
  const Grid grid = goal.trainingGrid();
  const int steps = settings.longestRollout();
  Lesson lesson = goal.lesson(startOf(goal, automaton, batch), {batch.seed, streams::cases, batch.iteration});
  if (!lesson.fire && settings.task.asynchronous()) {
    lesson.fire = randomBernoulli({steps, batch.size, grid.height, grid.width}, settings.task.fireRate,
                                  {batch.seed, streams::fire, batch.iteration});
  }
  const Tensor states = unroll(lesson.start, steps, lesson.fire);
  std::vector<Update> updates;
  if (batch.pool) updates.push_back(refill(*batch.pool, select(states, 0, -1), automaton));

  const int window = settings.scoredSteps + settings.extraSteps;
  Tensor squares = square(slice(slice(states, 1, 0, goal.channels()), 0, -window) - lesson.target);
  if (lesson.mask) squares = squares * *lesson.mask;
  if (settings.extraSteps == 0) {
    const Tensor lossByStep = sum(squares, {1, 2, 3, 4});
    return {states, sum(lossByStep), select(lossByStep, 0, -1), updates};
  }

  // Every start runs the longest rollout, and is scored up to an end of its own.
  const Tensor losses = sum(squares, {1, 3, 4});
  const Tensor extra =
      randomIntegers({batch.size}, settings.extraSteps + 1, {batch.seed, streams::length, batch.iteration});
  const Tensor toGo = extra + (settings.scoredSteps - 1) - expandDims(arange(window), 1);
  return {states, sum(losses * logicalAnd(toGo >= 0, toGo < settings.scoredSteps)), sum(losses * equal(toGo, 0)),
          updates};
}

}  // namespace kiln::automata
