#include "engine/automata/trials.h"

#include "engine/automata/damage.h"
#include "engine/base/numbers.h"

namespace kiln::automata {
namespace {

/// Long films skip steps, and wide ones show their middle.
void shoot(Film& film, const World& world, int done, int steps) {
  constexpr int mostFrames = 200;
  constexpr int widest = 256;
  if (done % ceilDiv(steps, mostFrames) != 0 && done != steps) return;
  film.steps.push_back(world.step);
  film.frames.push_back(world.shown(widest));
}

/// A value in full colour is wrong if it is off by a quarter.
double wrongShare(const State& state, const State& wanted, const Grid& grid) {
  const auto values = static_cast<double>(wanted.channels() * grid.cells());
  if (wanted.isBits()) return static_cast<double>(state.rounded(wanted.channels()).differences(wanted.bits())) / values;
  const std::span<const float> found = state.values().floats();
  const std::span<const float> right = wanted.values().floats();
  int64_t wrong = 0;
  for (size_t at = 0; at < right.size(); ++at) wrong += std::abs(found[at] - right[at]) <= 0.25F ? 0 : 1;
  return static_cast<double>(wrong) / values;
}

}  // namespace

PlaySetup playSetupOf(const Goal& goal) {
  const TaskSettings& task = goal.task();
  if (!task.kind->drawsPattern) return {.grid = {1, 64, 64, task.boundary}, .truth = goal.trueRule()};
  return {.grid = goal.trainingGrid(), .fireRate = task.fireRate, .start = task.start};
}

bool hasTrials(const Goal& goal) { return goal.task().kind->drawsPattern || goal.trueRule(); }

TrialResult runTrial(Trial trial, const std::shared_ptr<const Automaton>& rule, const Goal& goal, Device device) {
  if (!hasTrials(goal)) throw Error("a trial needs a pattern or a true rule to compare with");
  const TaskSettings& task = goal.task();
  PlaySetup setup = playSetupOf(goal);
  Grid& grid = setup.grid;
  const int horizon = std::max(task.steps, setup.truth ? 20 : 1);
  const int steps = horizon * (trial == Trial::WiderGrid || trial == Trial::Asynchronous ? 5 : 10);
  if (trial == Trial::WiderGrid) grid = {1, 4 * grid.height, 4 * grid.width, grid.boundary};
  if (trial == Trial::Asynchronous) setup.fireRate *= 0.6;
  Playground playground(std::move(device), 1);
  playground.restart(rule, setup);
  const World& world = playground.world();
  State target = setup.truth ? State() : targetFor(goal, grid, world.state);
  const int holeWidth = std::max(1, grid.width / 3);
  const int holeHeight = std::max(1, grid.height / 3);

  TrialResult result;
  Random random(1);
  for (int step = 0; step <= steps; ++step) {
    const auto note = [&](const char* text) { result.events.emplace_back(step, text); };
    if (step > 0) playground.advance();
    if (trial == Trial::Hole && step == 2 * horizon) {
      playground.brush(Brush::HoldDead, holeWidth, holeHeight, holeWidth, holeHeight);
      note("hole held dead");
    } else if (trial == Trial::Hole && step == 4 * horizon) {
      playground.releaseAll();
      note("released");
    } else if (trial == Trial::Damage && step % (2 * horizon) == 0 && step > 0 && step < steps) {
      const Hole hole = randomHole(grid, holeWidth, holeHeight, random);
      playground.brush(Brush::Erase, hole.left, hole.top, hole.width, hole.height);
      note("damage");
    } else if (trial == Trial::LongerRun && step == task.steps) {
      note("trained up to here");
    }
    if (setup.truth) target = State(world.truth);
    result.wrongShare.push_back(wrongShare(world.state, target, grid));
    shoot(result.film, world, step, steps);
  }
  return result;
}

Film recordFilm(const World& world, int steps, Device device) {
  Playground playground(std::move(device), 1);
  playground.adopt(world);
  Film film;
  for (int done = 0; done <= steps; ++done) {
    if (done > 0) playground.advance();
    shoot(film, playground.world(), done, steps);
  }
  return film;
}

}  // namespace kiln::automata
