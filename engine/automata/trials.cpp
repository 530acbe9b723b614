#include "engine/automata/trials.h"

#include "engine/automata/goals/picture.h"
#include "engine/base/numbers.h"

namespace kiln::logic_ca {
namespace {

/// Long films skip steps, and wide ones show their middle.
void shoot(Film& film, const World& world, int done, int steps) {
  constexpr int mostFrames = 200;
  constexpr int widest = 256;
  if (done % ceilDiv(steps, mostFrames) != 0 && done != steps) return;
  film.steps.push_back(world.step);
  film.frames.push_back(world.shown(widest));
}

}  // namespace

PlaySetup playSetupOf(const TaskSettings& task) {
  const bool life = task.goal == Goal::Life;
  return {.grid = {1, life ? 64 : task.height, life ? 64 : task.width, task.boundary},
          .fireRate = task.fireRate,
          .start = task.start,
          .truth = life ? LifeRule::parse(task.rule) : std::nullopt};
}

TrialResult runTrial(Trial trial, const std::shared_ptr<const Rule>& rule, const TaskSettings& task, Device device) {
  PlaySetup setup = playSetupOf(task);
  Grid& grid = setup.grid;
  const int horizon = std::max(task.steps, setup.truth ? 20 : 1);
  const int steps = horizon * (trial == Trial::WiderGrid || trial == Trial::Asynchronous ? 5 : 10);
  if (trial == Trial::WiderGrid) grid = {1, 4 * grid.height, 4 * grid.width, grid.boundary};
  if (trial == Trial::Asynchronous) setup.fireRate *= 0.6;
  Playground playground(std::move(device), 1);
  playground.restart(rule, setup);
  const World& world = playground.world();
  const BitPlanes target(makeTargetOn(task, grid.height, grid.width));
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
      const int left = random.below(grid.width - holeWidth + 1);
      playground.brush(Brush::Erase, left, random.below(grid.height - holeHeight + 1), holeWidth, holeHeight);
      note("damage");
    } else if (trial == Trial::LongerRun && step == task.steps) {
      note("trained up to here");
    }
    const BitPlanes& wanted = setup.truth ? world.truth : target;
    result.wrongShare.push_back(static_cast<double>(world.hard.differences(wanted)) /
                                static_cast<double>(wanted.planes() * grid.cells()));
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

}  // namespace kiln::logic_ca
