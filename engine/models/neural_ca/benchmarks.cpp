#include "engine/models/neural_ca/benchmarks.h"

#include <fmt/format.h>

#include "engine/base/system.h"
#include "engine/models/neural_ca/model/rule.h"
#include "engine/models/neural_ca/training/pool.h"
#include "engine/models/neural_ca/training/task.h"

namespace kiln::neural_ca {
namespace {

/// The fewest living cells in a grid of the states, which are [channels, batch, height, width].
int fewestLiving(Device& device, const Array& states) {
  Tensor alpha = select(constant(states), 0, alphaChannel);
  for (const int axis : {1, 2}) {
    const Tensor padded = pad(alpha, axis, 1, 1);
    alpha = maximum(alpha, maximum(slice(padded, axis, 0, -2), slice(padded, axis, 2)));
  }
  return static_cast<int>(device.eval(min(sum(alpha > matureAlpha, {1, 2}))).item());
}

/// The rate is 0, so that every step has the same work.
std::unique_ptr<Task> taskOn(const Setup& setup, const Material& material, Device device, const Array& starts,
                             const TensorFile* model) {
  TaskSetup task{material.goal, setup.model.as<ModelSettings>(), setup.train,
                 device.eval(transpose(constant(starts), {1, 2, 3, 0}))};
  return makeTask(std::move(device), std::move(task), model);
}

std::unique_ptr<Task> grownTask(const Setup& setup, const Material& material, Device device) {
  constexpr int leastCells = 900;
  const automata::TaskSettings& task = setup.automaton.task;
  const TensorFile model = TensorFile::read(dataFolder() / "resources/gallery/toadstool.safetensors");
  const Rule rule = Rule::fromFile(model);
  const Tensor seeds = constant(seedStates(setup.train.batch, task.height, task.width, rule.channels()));
  const Array grown = rule.run(device, device.eval(transpose(seeds, {3, 0, 1, 2})), {200});
  const Array later = rule.run(device, grown, {task.steps, 2});
  if (std::min(fewestLiving(device, grown), fewestLiving(device, later)) < leastCells)
    throw InputError("--size", fmt::format("leaves no room for {} living cells", leastCells));
  return taskOn(setup, material, std::move(device), grown, &model);
}

/// A fresh rule changes nothing, so all cells stay alive.
std::unique_ptr<Task> denseTask(const Setup& setup, const Material& material, Device device) {
  const automata::TaskSettings& task = setup.automaton.task;
  const Shape shape{setup.model.as<ModelSettings>().channels, setup.train.batch, task.height, task.width};
  const Array alive = device.eval(0.2 + 0.8 * randomUniform(shape, {}));
  return taskOn(setup, material, std::move(device), alive, nullptr);
}

}  // namespace

std::vector<Benchmark> benchmarks() {
  const std::vector<std::string> shape{"task.behaviour=grow", "task.steps=80", "train.pool=0", "train.extra_steps=0",
                                       "train.rate=0"};
  return {{.name = "neural_growth", .preset = "paper/neural_picture", .overrides = shape, .makeTask = grownTask},
          {.name = "neural_dense", .preset = "paper/neural_picture", .overrides = shape, .makeTask = denseTask}};
}

}  // namespace kiln::neural_ca
