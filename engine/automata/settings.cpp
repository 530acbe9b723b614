#include "engine/automata/settings.h"

#include <algorithm>
#include <iterator>

#include "engine/automata/goal.h"
#include "engine/base/text.h"

namespace kiln::automata {
namespace {

Field describeKind(TaskSettings& task) {
  std::vector<std::string> names;
  std::vector<std::string> purposes;
  for (const GoalKind& kind : goalKinds()) {
    names.push_back(kind.name);
    purposes.push_back(kind.purpose);
  }
  purposes.back().insert(0, "or ");
  const auto choose = [&task](const FieldValue& name) {
    task.setKind(*std::ranges::find(goalKinds(), toString(name), &GoalKind::name));
  };
  return {.kind = Field::Kind::Choice,
          .about = {"task.kind", "Goal", "What to learn: " + joined(purposes, ", ") + "."},
          .get = [&task] { return FieldValue(task.kind->name); },
          .put = choose,
          .choices = names};
}

Fields describeGrid(TaskSettings& task) {
  const bool chosen = !task.kind->bringsStarts;
  const std::string needs = "a goal that draws its own starts";
  return {
      Field::integer({"task.width", "Width", "The grid's width in cells."}, task.width, 1, 4096)
          .in("cells")
          .essential()
          .when(chosen, needs),
      Field::integer({"task.height", "Height", "The grid's height in cells."}, task.height, 1, 4096)
          .in("cells")
          .essential()
          .when(chosen, needs),
      Field::choice({"task.boundary", "Boundary", "Beyond the edge, cells are 0 or the grid wraps around."},
                    task.boundary, {"zero", "periodic"})
          .worded({"Zeros", "Wraps around"}),
      Field::choice({"task.start", "Start", "Random bits, a single live cell in the middle, or all zeros."}, task.start,
                    startNames())
          .worded({"Noise", "One seed", "Empty"})
          .when(chosen, needs),
      Field::integer({"task.steps", "Steps", "How many steps the automaton has to reach the target."}, task.steps, 1,
                     10000),
      Field::real({"task.fire_rate", "Fire rate",
                   "The chance that a cell updates in a step. At 1 the automaton is synchronous."},
                  task.fireRate, 0.01, 1),
      Field::choice({"task.behaviour", "Behaviour",
                     "The pattern must be there after the steps (grow), also for 1,000 steps more (stay), or also be "
                     "whole again twice the steps after a hole is cut in it (heal)."},
                    task.behaviour, {"grow", "stay", "heal"})
          .essential()
          .when(task.kind->drawsPattern, "a goal that draws a pattern"),
  };
}

Fields describeScoring(Settings& settings) {
  const bool pattern = settings.task.kind->drawsPattern;
  return {
      Field::integer({"train.scored_steps", "Scored steps", "The loss is summed over this many of the last steps."},
                     settings.scoredSteps, 1, 10000),
      Field::integer(
          {"train.extra_steps", "Extra steps",
           "Each start runs up to this many steps longer, drawn at random, so the pattern must hold for that long."},
          settings.extraSteps, 0, 10000)
          .in("steps")
          .when(pattern),
      Field::integer({"train.pool", "Pool",
                      "How many earlier end states to keep. All starts of a batch but the first are drawn from them, "
                      "so the pattern must last."},
                     settings.pool, 0, 65536)
          .in("states")
          .when(pattern),
      Field::integer(
          {"train.damage", "Damage",
           "The side of the square holes that the pattern must heal. They are cut into half of a pool's starts."},
          settings.damage, 0, 4096)
          .in("cells")
          .when(settings.pool > 0 || settings.task.mustStay(), "train.pool"),
  };
}

}  // namespace

const GoalKind* goalKindWith(std::string_view key) {
  for (const GoalKind& kind : goalKinds()) {
    OwnSettings own = kind.defaults;
    if (findField(kind.describe(own), key)) return &kind;
  }
  return nullptr;
}

void TaskSettings::setKind(const GoalKind& next) {
  if (kind == &next) return;
  kind = &next;
  own = next.defaults;
}

bool Settings::hasOneCase() const {
  return task.kind->drawsPattern && task.start != Start::Random && !task.asynchronous() && extraSteps == 0 &&
         pool == 0 && !task.mustStay();
}

Settings Settings::onGridOf(const Goal& goal) const {
  Settings fitted = *this;
  fitted.task.height = goal.trainingGrid().height;
  fitted.task.width = goal.trainingGrid().width;
  return fitted;
}

int usualDamage(const TaskSettings& task) {
  return task.mustHeal() ? std::max(1, 3 * std::min(task.width, task.height) / 10) : 0;
}

Fields describe(Settings& settings) {
  TaskSettings& task = settings.task;
  Fields fields{describeKind(task)};
  for (Field& field : task.kind->describe(task.own)) {
    const bool isIdle = settings.fullColour && std::ranges::count(task.kind->keysForBits, field.about.key) > 0;
    fields.push_back(isIdle ? std::move(field).when(false, "a logic automaton") : std::move(field));
  }
  std::ranges::move(describeGrid(task), std::back_inserter(fields));
  std::ranges::move(describeScoring(settings), std::back_inserter(fields));
  return fields;
}

}  // namespace kiln::automata
