#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "engine/automata/goals/picture.h"
#include "engine/circuit/life_rule.h"
#include "engine/models/logic_ca/model/settings.h"

namespace kiln::logic_ca {
namespace {

constexpr int64_t maxGates = 2'000'000;

void checkLayers(const std::string& key, const std::vector<int>& widths, int first, int64_t inputs, WiringStyle style,
                 Problems& problems) {
  for (int i = first; i < std::ssize(widths); inputs = widths[i++]) {
    std::string fault;
    if (2 * int64_t{widths[i]} < inputs) {
      fault = fmt::format("too few to read its {} inputs; it needs at least {}", inputs, (inputs + 1) / 2);
    } else if (style == WiringStyle::Unique && widths[i] > distinctPairs(inputs)) {
      fault = fmt::format("but its {} inputs make only {} distinct pairs; use fewer gates or random wiring", inputs,
                          distinctPairs(inputs));
    }
    if (!fault.empty())
      problems.push_back(
          {.key = key, .message = fmt::format("layer {} has {} gates, {}", i + 1, widths[i], fault), .item = i});
  }
}

void checkModel(const ModelSettings& model, Problems& problems) {
  if (model.perceive.front() != 8) {
    problems.push_back(
        {.key = "model.perceive", .message = "the first layer must have 8 gates, one for each neighbour", .item = 0});
  }
  checkLayers("model.perceive", model.perceive, 1, model.perceive.front(), model.wiring, problems);
  checkLayers("model.update", model.update, 0, model.updateInputs(), model.wiring, problems);
  if (model.update.back() != model.channels) {
    problems.push_back(
        {.key = "model.update",
         .message = fmt::format("the last layer has {} gates, but must have one for each of the {} channels",
                                model.update.back(), model.channels),
         .item = static_cast<int>(model.update.size()) - 1});
  }
  if (model.gateCount() > maxGates)
    problems.push_back(
        {"model.update", fmt::format("the model has {} gates; the limit is {}", model.gateCount(), maxGates)});
}

void checkPersistence(const Settings& settings, int batch, Problems& problems) {
  const TaskSettings& task = settings.task;
  if (task.goal == Goal::Life && (settings.extraSteps > 0 || settings.pool > 0))
    problems.push_back({settings.pool > 0 ? "train.pool" : "train.extra_steps",
                        "a Life-like rule has no pattern to keep, so this must be 0"});
  if (settings.pool == 0) return;
  if (batch < 2)
    problems.push_back({"train.batch", "a pool needs a batch of at least 2: a fresh start and one from the pool"});
  if (settings.pool < batch)
    problems.push_back({"train.pool", fmt::format("must hold at least one batch of {}", batch)});
  if (settings.damage > std::min(task.width, task.height))
    problems.push_back({"train.damage", fmt::format("a hole of {} cells does not fit in the grid", settings.damage)});
}

void checkTarget(const TaskSettings& task, Problems& problems) {
  if (task.goal == Goal::Life) {
    if (!LifeRule::parse(task.rule))
      problems.push_back({"task.rule", fmt::format("\"{}\" is not a Life-like rule such as B3/S23", task.rule)});
    if (task.start != Start::Random)
      problems.push_back({"task.start", "a Life-like rule is learned from random starts"});
    if (task.asynchronous())
      problems.push_back({"task.fire_rate", "a Life-like rule updates every cell, so the fire rate must be 1"});
  }
  if (task.goal != Goal::Picture) return;
  const std::string key = task.target.empty() && !task.pixels.empty() ? "task.pixels" : "task.target";
  try {
    const Array target = makeTarget(task);
    const auto ones = std::ranges::count(target.floats(), 1.F);
    if (ones == 0 || ones == target.size()) {
      problems.push_back({key, fmt::format("the target is all {}; paint it, choose a picture or move the threshold",
                                           ones == 0 ? "black" : "white")});
    }
  } catch (const InputError& error) {
    problems.push_back({key, error.what()});
  }
}

}  // namespace

Problems check(const Settings& settings, int batch) {
  const TaskSettings& task = settings.task;
  Problems problems;
  checkTarget(task, problems);
  checkModel(settings.model, problems);
  if (settings.model.channels < task.scoredChannels())
    problems.push_back({"model.channels", "a colour picture needs at least 3 channels"});
  if (settings.scoredSteps > task.steps) {
    problems.push_back({"train.scored_steps", fmt::format("cannot score {} steps of a rollout that has {}",
                                                          settings.scoredSteps, task.steps)});
  }
  checkPersistence(settings, batch, problems);
  const double values = static_cast<double>(batch) * task.height * task.width * settings.model.channels *
                        std::max({settings.longestRollout() + 1, 2 * neighbourhood, settings.pool / batch + 1});
  if (values > std::numeric_limits<int32_t>::max()) {
    problems.push_back(
        {"task.width", fmt::format("a rollout would take {:.3g} billion values of memory, and the limit is "
                                   "2.1 billion; use a smaller grid or batch, or fewer steps",
                                   values / 1e9)});
  }
  return problems;
}

Problems advise(const Settings& settings, const Array& target) {
  const TaskSettings& task = settings.task;
  Problems advice;
  if (task.goal == Goal::Life) return advice;
  const bool periodic = task.boundary == Boundary::Periodic;
  if (periodic && task.start != Start::Seed && !task.asynchronous()) {
    advice.push_back(
        {"task.boundary", "with no edge and no seed, cells cannot tell where they are; use a zero boundary or a seed"});
  }
  // Until word of the seed or of an edge reaches them, cells cannot differ from each other by position.
  int needed = 0;
  const int64_t cells = int64_t{task.width} * task.height;
  const auto distance = [&](int64_t cell) {
    const auto x = static_cast<int>(cell % task.width);
    const auto y = static_cast<int>(cell / task.width);
    const int fromSeed = task.start == Start::Seed
                             ? std::max(std::abs(x - task.width / 2), std::abs(y - task.height / 2))
                             : task.width + task.height;
    return periodic ? fromSeed : std::min({fromSeed, x + 1, y + 1, task.width - x, task.height - y});
  };
  for (int64_t at = 0; at < target.size(); ++at) {
    if (target.floats()[at] != 0) needed = std::max(needed, distance(at % cells));
  }
  if (needed > task.steps && (task.start == Start::Seed || !periodic)) {
    advice.push_back(
        {"task.steps", fmt::format("{} cannot reach the far side of the target in {} steps; it takes at least {}",
                                   task.start == Start::Seed ? "the seed" : "the edge", task.steps, needed)});
  }
  return advice;
}

}  // namespace kiln::logic_ca
