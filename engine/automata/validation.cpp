#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "engine/automata/goal.h"

namespace kiln::automata {
namespace {

void checkPersistence(const Settings& settings, int batch, Problems& problems) {
  const TaskSettings& task = settings.task;
  if (!task.kind->drawsPattern && (settings.extraSteps > 0 || settings.pool > 0)) {
    problems.push_back(
        {settings.pool > 0 ? "train.pool" : "train.extra_steps", "a rule has no pattern to keep, so this must be 0"});
  }
  if (task.mustHeal() && settings.damage == 0)
    problems.push_back({"train.damage", "a pattern that must heal needs a hole of at least one cell"});
  if ((settings.pool > 0 || task.mustHeal()) && settings.damage > std::min(task.width, task.height))
    problems.push_back({"train.damage", fmt::format("a hole of {} cells does not fit in the grid", settings.damage)});
  if (settings.pool == 0) return;
  if (batch < 2)
    problems.push_back({"train.batch", "a pool needs a batch of at least 2: a fresh start and one from the pool"});
  if (settings.pool < batch)
    problems.push_back({"train.pool", fmt::format("must hold at least one batch of {}", batch)});
}

void checkSize(const Settings& settings, int channels, int batch, Problems& problems) {
  const TaskSettings& task = settings.task;
  const double values = static_cast<double>(batch) * task.height * task.width * channels *
                        std::max({settings.longestRollout() + 1, 2 * neighbourhood, settings.pool / batch + 1});
  if (values <= std::numeric_limits<int32_t>::max()) return;
  problems.push_back({task.kind->bringsStarts ? "train.batch" : "task.width",
                      fmt::format("a rollout would take {:.3g} billion values of memory, and the limit is "
                                  "2.1 billion; use a smaller grid or batch, or fewer steps",
                                  values / 1e9)});
}

/// Until word of the seed or of an edge reaches them, cells cannot differ from each other by position.
int stepsToReach(const TaskSettings& task, const Array& pattern) {
  const int64_t cells = int64_t{task.width} * task.height;
  int needed = 0;
  for (int64_t at = 0; at < pattern.size(); ++at) {
    if (pattern.floats()[at] == 0) continue;
    const auto x = static_cast<int>(at % cells % task.width);
    const auto y = static_cast<int>(at % cells / task.width);
    int distance = task.width + task.height;
    if (task.start == Start::Seed) distance = std::max(std::abs(x - task.width / 2), std::abs(y - task.height / 2));
    if (task.boundary == Boundary::Zero) distance = std::min({distance, x + 1, y + 1, task.width - x, task.height - y});
    needed = std::max(needed, distance);
  }
  return needed;
}

}  // namespace

Problems check(const Settings& settings, int channels, int batch) {
  Problems problems;
  Settings sized = settings;
  try {
    const std::shared_ptr<const Goal> goal = makeGoal(settings);
    problems = goal->check();
    sized = settings.onGridOf(*goal);
    if (channels < goal->channels()) {
      problems.push_back({"model.channels", fmt::format("the target has {0} channels, so the model needs at least {0}",
                                                        goal->channels())});
    }
  } catch (const InputError& error) {
    problems = error.problems();
  }
  if (settings.scoredSteps > settings.task.steps) {
    problems.push_back({"train.scored_steps", fmt::format("cannot score {} steps of a rollout that has {}",
                                                          settings.scoredSteps, settings.task.steps)});
  }
  checkPersistence(settings, batch, problems);
  checkSize(sized, channels, batch, problems);
  return problems;
}

Problems advise(const Settings& settings, const Goal& goal) {
  const TaskSettings& task = settings.task;
  Problems advice = goal.advice();
  const std::optional<Array> pattern = goal.patternOn(task.height, task.width);
  if (!pattern) return advice;
  const bool periodic = task.boundary == Boundary::Periodic;
  if (periodic && task.start != Start::Seed && !task.asynchronous()) {
    advice.push_back(
        {"task.boundary", "with no edge and no seed, cells cannot tell where they are; use a zero boundary or a seed"});
  }
  const int needed = stepsToReach(task, *pattern);
  if (needed > task.steps && (task.start == Start::Seed || !periodic)) {
    advice.push_back(
        {"task.steps", fmt::format("{} cannot reach the far side of the target in {} steps; it takes at least {}",
                                   task.start == Start::Seed ? "the seed" : "the edge", task.steps, needed)});
  }
  return advice;
}

}  // namespace kiln::automata
