#include "engine/automata/objective.h"

#include "engine/automata/goals/picture.h"
#include "engine/automata/streams.h"
#include "engine/circuit/life_rule.h"
#include "engine/models/logic_ca/rollout/rollout.h"

namespace kiln::logic_ca {
namespace {

Array hostStarts(const Settings& settings, int count, Random random) {
  const int channels = settings.model.channels;
  const Grid grid{count, settings.task.height, settings.task.width};
  return {{channels, count, grid.height, grid.width},
          makeStart(settings.task.start, channels, grid, random).toFloats(channels)};
}

Tensor freshStarts(const Settings& settings, const Batch& batch, int count) {
  const TaskSettings& task = settings.task;
  const Shape shape{settings.model.channels, count, task.height, task.width};
  if (task.start == Start::Random) return randomBernoulli(shape, 0.5, {batch.seed, streams::start, batch.iteration});
  return constant(hostStarts(settings, count, Random(0)));
}

/// Cuts a square hole of zeros into half of the states.
Tensor damaged(const Tensor& states, int side, const Batch& batch) {
  const Tensor draws = randomUniform({3, states.size(1), 1, 1}, {batch.seed, streams::damage, batch.iteration});
  const auto within = [&](int axis, const Shape& along) {
    const Tensor offset =
        reshape(arange(states.size(axis)), along) - floor(select(draws, 0, axis - 1) * (states.size(axis) - side + 1));
    return logicalAnd(offset >= 0, offset < side);
  };
  return where(logicalAnd(select(draws, 0, 0) < 0.5, logicalAnd(within(2, {-1, 1}), within(3, {-1}))), 0.0, states);
}

Tensor startOf(const Settings& settings, const Batch& batch) {
  if (!batch.pool) return freshStarts(settings, batch, batch.size);
  const Tensor drawn = gather(
      *batch.pool, randomIntegers({batch.size - 1}, settings.pool, {batch.seed, streams::pool, batch.iteration}), 1);
  return concatenate(
      {freshStarts(settings, batch, 1), settings.damage > 0 ? damaged(drawn, settings.damage, batch) : drawn}, 1);
}

/// The true generations after the start's channel 0, for the scored steps: [steps, 1, batch, height, width].
Tensor generations(const Settings& settings, const Tensor& start) {
  const TaskSettings& task = settings.task;
  const LifeRule rule = LifeRule::parse(task.rule).value_or(LifeRule{});
  const Grid grid{1, task.height, task.width, task.boundary};
  const int cells = task.height * task.width;
  // A cell's own state weighs 9 and its neighbours' 1, so that their sum indexes the outcomes.
  std::vector<int32_t> neighbours;
  std::vector<float> weights;
  for (int at = 0; at < neighbourhood * cells; ++at) {
    neighbours.push_back(grid.neighbour(at % cells, at / cells));
    weights.push_back(neighbours.back() < 0 ? 0 : at / cells == centre ? 9 : 1);
  }
  std::vector<float> outcomes(18);
  for (int i = 0; i < 18; ++i) outcomes[i] = rule.next(i >= 9, i % 9) ? 1 : 0;
  const Tensor neighbourTable = constant(Array::ofInts({neighbourhood, cells}, neighbours));
  const Tensor weightTable = constant(Array({neighbourhood, cells}, weights));
  const Tensor outcomeTable = constant(Array({18}, outcomes));

  std::vector<Tensor> scored;
  Tensor state = reshape(select(start, 0, 0), {-1, cells});
  for (int step = 1; step <= task.steps; ++step) {
    state = gather(outcomeTable, cast(sum(gather(state, neighbourTable, 1) * weightTable, 1), DType::I32));
    if (step > task.steps - settings.scoredSteps) scored.push_back(state);
  }
  return reshape(stack(scored), {settings.scoredSteps, 1, -1, task.height, task.width});
}

}  // namespace

std::optional<Variable> makePool(const Settings& settings, uint32_t seed) {
  if (settings.pool == 0) return std::nullopt;
  return Variable(hostStarts(settings, settings.pool, Random(seed, streams::pool)));
}

Objective makeObjective(const Settings& settings, const Array& target, const std::shared_ptr<const Wiring>& wiring,
                        const Tensor& coefficients, const Batch& batch) {
  const TaskSettings& task = settings.task;
  const Tensor start = startOf(settings, batch);
  const int steps = settings.longestRollout();
  std::optional<Tensor> fire;
  if (task.asynchronous())
    fire = randomBernoulli({steps, batch.size, task.height, task.width}, task.fireRate,
                           {batch.seed, streams::fire, batch.iteration});
  const Tensor states = rollout(wiring, task.boundary, steps, coefficients, start, fire);
  std::vector<Update> updates;
  if (batch.pool)
    updates.push_back({*batch.pool, concatenate({slice(*batch.pool, 1, batch.size), round(select(states, 0, -1))}, 1)});

  const Tensor wanted = task.goal == Goal::Life ? generations(settings, start) : expandDims(constant(target), 1);
  const int window = settings.scoredSteps + settings.extraSteps;
  const Tensor squares = square(slice(slice(states, 1, 0, task.scoredChannels()), 0, -window) - wanted);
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

}  // namespace kiln::logic_ca
