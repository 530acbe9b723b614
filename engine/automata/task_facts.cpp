#include "engine/automata/task_facts.h"

#include <numeric>

#include "engine/automata/preview.h"

namespace kiln::automata {

Settings shownSettings(const Goal& goal) {
  Settings settings = goal.settings();
  if (!settings.task.kind->bringsStarts) return settings;
  const Grid grid = goal.exam(goal.channels())->reported.grid;
  settings.task.height = grid.height;
  settings.task.width = grid.width;
  return settings;
}

void setUpFor(Automaton& automaton, const Goal& goal) {
  const TaskSettings task = shownSettings(goal).task;
  automaton.boundary = task.boundary;
  automaton.steps = task.steps;
  automaton.fireRate = task.fireRate;
  automaton.scoredChannels = goal.channels();
  automaton.palette = goal.palette();
  automaton.scene = {task.width, task.height,
                     task.kind->drawsPattern ? startNames().at(static_cast<size_t>(task.start)) : ""};
}

TaskInfo infoFor(const Goal& goal, const Automaton& automaton, const TrainSettings& train) {
  std::optional<double> ones = goal.meanTarget();
  if (!ones) {
    const Array shown = makeShowcase(goal, &automaton, train.seed).target;
    ones = std::accumulate(shown.floats().begin(), shown.floats().end(), 0.0) / static_cast<double>(shown.size());
  }
  const double scoredValues = train.batch * goal.scoredPerCase();
  TaskInfo info;
  info.baselineLoss = scoredValues / 4;
  info.plateauLoss = scoredValues * *ones * (1 - *ones);
  info.scoreName = "wrong";
  info.notes = goal.notes();
  if (goal.task().kind->bringsStarts)
    info.caseName = goal.exam(goal.channels())->training ? "held-out example" : "example";
  return info;
}

}  // namespace kiln::automata
