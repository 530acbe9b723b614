#include "engine/models/logic_ca/training/preview.h"

#include "engine/automata/goals/picture.h"
#include "engine/automata/streams.h"
#include "engine/circuit/life_rule.h"
#include "engine/models/logic_ca/rollout/rollout.h"

namespace kiln::logic_ca {
namespace {

/// A Life-like rule trains on tiny boards but holds on any, and a larger one shows more.
Grid sceneGrid(const TaskSettings& task) {
  const int least = task.goal == Goal::Life ? 16 : 1;
  return {1, std::max(task.height, least), std::max(task.width, least), task.boundary};
}

Tensor softStates(const Settings& settings, const Scene& scene, const std::shared_ptr<const Wiring>& wiring,
                  const Tensor& logits) {
  const auto tensorOf = [&](const BitPlanes& bits) {
    return constant(Array({bits.planes(), 1, scene.grid.height, scene.grid.width}, bits.toFloats(bits.planes())));
  };
  const auto fire = settings.task.asynchronous() ? std::optional(tensorOf(scene.fire)) : std::nullopt;
  const Tensor states =
      rollout(wiring, scene.grid.boundary, settings.task.steps, softCoefficients(logits), tensorOf(scene.start), fire);
  return squeeze(slice(states, 1, 0, settings.task.scoredChannels()), 2);
}

}  // namespace

Scene::Scene(const Settings& settings, const Array& fixedTarget, uint32_t seed)
    : Scene(settings, fixedTarget, Random(seed, streams::preview)) {}

Scene::Scene(const Settings& settings, const Array& fixedTarget, Random random)
    : grid(sceneGrid(settings.task)),
      start(makeStart(settings.task.start, settings.model.channels, grid, random)),
      fire(BitPlanes::random(settings.task.steps, grid.cells(), settings.task.fireRate, random)),
      target(fixedTarget) {
  if (settings.task.goal != Goal::Life) return;
  const Netlist rule = LifeRule::parse(settings.task.rule).value_or(LifeRule{}).netlist();
  BitPlanes state(1, grid.cells());
  std::ranges::copy(start.plane(0), state.plane(0).begin());
  Simulator simulator(grid);
  simulator.load(rule);
  for (int step = 0; step < settings.task.steps; ++step) simulator.step(state);
  target = Array({1, grid.height, grid.width}, state.toFloats(1));
}

Preview::Preview(Device& device, const Settings& settings, Scene scene, const std::shared_ptr<const Wiring>& wiring,
                 const Tensor& logits)
    : scene_(std::move(scene)),
      simulator_(scene_.grid),
      soft_(device.compile({softStates(settings, scene_, wiring, logits)})) {}

std::shared_ptr<const RolloutProbe> Preview::operator()(const Rule& rule) {
  auto probe = std::make_shared<RolloutProbe>();
  soft_.run();
  probe->target = scene_.target;
  probe->soft = soft_.output();

  const auto scored = static_cast<int>(scene_.target.shape()[0]);
  simulator_.load(rule.netlist(scored));
  BitPlanes state = scene_.start;
  std::vector<float> hard = state.toFloats(scored);
  for (int step = 0; step < scene_.fire.planes(); ++step) {
    simulator_.step(state, scene_.fire.plane(step));
    std::ranges::copy(state.toFloats(scored), std::back_inserter(hard));
  }
  probe->hard = Array(probe->soft.shape(), std::move(hard));
  return probe;
}

}  // namespace kiln::logic_ca
