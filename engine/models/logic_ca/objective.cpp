#include "engine/models/logic_ca/objective.h"

#include "engine/circuit/life_rule.h"
#include "engine/models/logic_ca/rollout.h"
#include "engine/models/logic_ca/streams.h"
#include "engine/models/logic_ca/target.h"

namespace kiln::logic_ca {
namespace {

Tensor startOf(const Settings& settings, const Batch& batch) {
  const TaskSettings& task = settings.task;
  const Shape shape{settings.model.channels, batch.size, task.height, task.width};
  if (task.start == Start::Random) return randomBernoulli(shape, 0.5, {batch.seed, streams::start, batch.iteration});
  Random unused(0);
  const Grid grid{batch.size, task.height, task.width};
  return constant(
      Array(shape, makeStart(task.start, settings.model.channels, grid, unused).toFloats(settings.model.channels)));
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

Objective makeObjective(const Settings& settings, const Array& target, const std::shared_ptr<const Wiring>& wiring,
                        const Tensor& coefficients, const Batch& batch) {
  const TaskSettings& task = settings.task;
  const Tensor start = startOf(settings, batch);
  std::optional<Tensor> fire;
  if (task.asynchronous())
    fire = randomBernoulli({task.steps, batch.size, task.height, task.width}, task.fireRate,
                           {batch.seed, streams::fire, batch.iteration});
  const Tensor states = rollout(wiring, task.boundary, task.steps, coefficients, start, fire);
  const Tensor wanted = task.goal == Goal::Life ? generations(settings, start) : expandDims(constant(target), 1);
  const Tensor error = slice(slice(states, 1, 0, task.scoredChannels()), 0, -settings.scoredSteps) - wanted;
  const Tensor lossByStep = sum(square(error), {1, 2, 3, 4});
  return {states, sum(lossByStep), select(lossByStep, 0, -1)};
}

}  // namespace kiln::logic_ca
