#include "engine/automata/evaluator.h"

#include <algorithm>

#include "engine/automata/damage.h"
#include "engine/automata/lasting.h"
#include "engine/automata/streams.h"

namespace kiln::automata {
namespace {

constexpr int firstStarts = 64;
constexpr int confirmingStarts = 1024;
constexpr int lastingRollouts = 10;

constexpr int stayingSteps = 1000;

int damageOf(const Settings& settings) {
  const bool isDamaged = settings.task.mustStay() ? settings.task.mustHeal() : settings.pool > 0;
  return isDamaged ? settings.damage : 0;
}

bool hasManyCourses(const TaskSettings& task) { return task.start == Start::Random || task.asynchronous(); }

bool isRandom(const Settings& settings) { return hasManyCourses(settings.task) || damageOf(settings) > 0; }

/// The starts that are simulated together: a power of two, and fewer on large grids.
Grid batchGrid(const Goal& goal) {
  constexpr int64_t mostCells = 1 << 20;
  Grid grid = goal.judgedGrid();
  grid.batch = isRandom(goal.settings()) ? firstStarts : 1;
  while (grid.batch > 1 && grid.cells() > mostCells) grid.batch /= 2;
  return grid;
}

int64_t wrongValuesOn(const Cases& cases, const Automaton& automaton, Device& device) {
  const std::unique_ptr<Stepper> stepper = automaton.stepper(cases.grid, cases.wanted.planes(), {device});
  State state = automaton.stateOf(cases.start);
  const BitPlanes everyCell = fireMask(cases.grid, 1, 0, 0);
  for (int step = 0; step < cases.steps; ++step) stepper->step(state, everyCell.plane(0));
  return cases.wrongValues(state);
}

}  // namespace

Evaluator::Evaluator(std::shared_ptr<const Goal> goal, int channels, uint32_t seed)
    : goal_(std::move(goal)), seed_(seed), exam_(goal_->exam(channels)), grid_(batchGrid(*goal_)) {
  if (!exam_) oracle_.emplace(*goal_, grid_);
}

std::optional<Cases> Evaluator::everyCase(const Automaton& automaton) {
  if (exam_ && exam_->isWholeTask) return exam_->reported;
  if (!oracle_ || !goal_->settings().hasOneCase()) return std::nullopt;
  Random unused(0);
  const State start = automaton.firstState(goal_->task().start, grid_, unused);
  return Cases{grid_, start.rounded(automaton.channels()), goal_->task().steps, oracle_->targetOf(start)};
}

Evaluator::Result Evaluator::sitExam(const Automaton& automaton, Device& device, bool confirm) const {
  const Cases& cases = exam_->reported;
  const auto wrong = static_cast<double>(wrongValuesOn(cases, automaton, device));
  const bool solved =
      confirm && wrong == 0 && (!exam_->training || wrongValuesOn(*exam_->training, automaton, device) == 0);
  return {wrong / cases.grid.batch, wrong / static_cast<double>(cases.scoredValues()), solved};
}

double Evaluator::tryBatch(const Automaton& automaton, Stepper& stepper, Random& random) {
  const Settings& settings = goal_->settings();
  const TaskSettings& task = settings.task;
  State state = automaton.firstState(task.start, grid_, random);
  const Cases cases{grid_, BitPlanes(0, 0), task.steps, oracle_.value().targetOf(state)};
  const auto advance = [&] {
    stepper.step(state, BitPlanes::random(1, grid_.cells(), task.fireRate, random).plane(0));
  };

  if (task.mustStay()) {
    for (int step = 0; step < task.steps; ++step) advance();
    State grown = state;
    const Lasting lasting = watchStates(grown, stepper, cases, stayingSteps, task.fireRate, random);
    period_ = hasManyCourses(task) ? 0 : lasting.period;
    if (!task.mustHeal()) return static_cast<double>(lasting.mostWrong) / grid_.batch;
    cutHolesInInk(state, cases, settings.damage, random);
    for (int step = 0; step < 2 * task.steps; ++step) advance();
    return static_cast<double>(std::max(lasting.mostWrong, cases.wrongValues(state))) / grid_.batch;
  }

  const int holdUntil = settings.longestRollout() * (settings.pool > 0 ? lastingRollouts : 1);
  int64_t wrong = 0;
  for (int step = 1; step <= holdUntil; ++step) {
    advance();
    if (step >= task.steps) wrong = std::max(wrong, cases.wrongValues(state));
  }
  if (damageOf(settings) > 0) {
    cutHoles(state, grid_, settings.damage, random);
    for (int step = 0; step < settings.longestRollout(); ++step) advance();
    wrong = std::max(wrong, cases.wrongValues(state));
  }
  return static_cast<double>(wrong) / grid_.batch;
}

Evaluator::Result Evaluator::operator()(const Automaton& automaton, Device& device, int iteration, bool confirm) {
  if (exam_) return sitExam(automaton, device, confirm);
  const std::unique_ptr<Stepper> stepper = automaton.stepper(grid_, goal_->channels(), {device});
  Random random(seed_, streams::check, iteration);
  const auto tryStarts = [&](int starts) {
    const int batches = isRandom(goal_->settings()) ? starts / grid_.batch : 1;
    double wrong = 0;
    for (int batch = 0; batch < batches; ++batch) wrong += tryBatch(automaton, *stepper, random);
    return wrong / batches;
  };
  const double allowed = goal_->task().asynchronous() ? 0.1 : 0;
  double wrong = tryStarts(firstStarts);
  const bool isSettled = goal_->task().mustStay() && !hasManyCourses(goal_->task());
  if (confirm && wrong <= allowed && !isSettled) wrong = tryStarts(confirmingStarts);
  return {wrong, wrong / (goal_->channels() * grid_.height * grid_.width), confirm && wrong <= allowed, period_};
}

Evaluator::Result Evaluator::onArrival(const Automaton& automaton, Device& device, int iteration) const {
  const TaskSettings& task = goal_->task();
  const Grid grid = goal_->judgedGrid();
  Random random(seed_, streams::check, iteration);
  State state = automaton.firstState(task.start, grid, random);
  const Cases cases{grid, BitPlanes(0, 0), task.steps, Oracle(*goal_, grid).targetOf(state)};
  const std::unique_ptr<Stepper> stepper = automaton.stepper(grid, goal_->channels(), {device});
  for (int step = 0; step < task.steps; ++step)
    stepper->step(state, BitPlanes::random(1, grid.cells(), task.fireRate, random).plane(0));
  const auto wrong = static_cast<double>(cases.wrongValues(state));
  return {wrong, wrong / static_cast<double>(cases.scoredValues()), false};
}

}  // namespace kiln::automata
