#include "engine/automata/trials.h"

#include <fmt/format.h>

#include "engine/automata/damage.h"
#include "engine/base/numbers.h"

namespace kiln::automata {
namespace {

/// Long films skip steps, and wide ones show their middle.
void shoot(Film& film, const World& world, int done, int steps) {
  constexpr int mostFrames = 200;
  constexpr int widest = 256;
  if (done % ceilDiv(steps, mostFrames) != 0 && done != steps) return;
  film.add(world, widest);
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

TrialRun::TrialRun(Trial trial, const std::shared_ptr<const Goal>& goal, Playground& playground)
    : trial_(trial),
      playground_(playground),
      trainedSteps_(goal->task().steps),
      horizon_(std::max(trainedSteps_, goal->trueRule() ? 20 : 1)),
      steps_(horizon_ * (trial == Trial::WiderGrid || trial == Trial::Asynchronous ? 5 : 10)) {
  if (!hasTrials(*goal)) throw Error("a trial needs a pattern or a true rule to compare with");
  PlaySetup setup = playSetupOf(*goal);
  setup.goal = goal;
  if (trial == Trial::WiderGrid) setup.grid = {1, 4 * setup.grid.height, 4 * setup.grid.width, setup.grid.boundary};
  if (trial == Trial::Asynchronous) setup.fireRate *= 0.6;
  playground.restart(playground.world().rule, setup);
  measure();
}

bool TrialRun::advance() {
  playground_.advance();
  meddle();
  measure();
  if (playground_.world().step < steps_) return true;
  judge();
  return false;
}

void TrialRun::meddle() {
  const int step = playground_.world().step;
  const Grid grid = playground_.world().setup.grid;
  const int holeWidth = std::max(1, grid.width / 3);
  const int holeHeight = std::max(1, grid.height / 3);
  const auto note = [&](const char* text) { result_.events.emplace_back(step, text); };
  if (trial_ == Trial::Hole && step == 2 * horizon_) {
    playground_.brush(Brush::HoldDead, holeWidth, holeHeight, holeWidth, holeHeight);
    note("hole held dead");
  } else if (trial_ == Trial::Hole && step == 4 * horizon_) {
    playground_.releaseAll();
    note("released");
  } else if (trial_ == Trial::Damage && step % (2 * horizon_) == 0 && step < steps_) {
    const Hole hole = randomHole(grid, holeWidth, holeHeight, random_);
    playground_.brush(Brush::Erase, hole.left, hole.top, hole.width, hole.height);
    note("damage");
  } else if (trial_ == Trial::LongerRun && step == trainedSteps_) {
    note("trained up to here");
  }
}

void TrialRun::measure() {
  const World& world = playground_.world();
  const Grid& grid = world.setup.grid;
  result_.wrongShare.push_back(world.target ? wrongShare(world.state, *world.target, grid)
                                            : wrongShare(world.state, State(world.truth), grid));
  shoot(result_.film, world, world.step, steps_);
}

void TrialRun::judge() {
  const World& world = playground_.world();
  const bool throughout = trial_ == Trial::LongerRun;
  const double wrong = std::ranges::max(std::span(result_.wrongShare).subspan(throughout ? trainedSteps_ : steps_));
  const double tolerance = world.state.isBits() ? 0 : 0.002;
  const std::string when = throughout ? fmt::format("from step {} to {}", trainedSteps_, steps_) : "at the end";
  result_.passed = wrong <= tolerance;
  result_.verdict =
      wrong == 0 ? fmt::format("No value is wrong {}.", when)
                 : fmt::format("{}{:.2g}% of the values are wrong {}.", throughout ? "Up to " : "", 100 * wrong, when);
}

Film recordFilm(const World& world, int steps, Device& device) {
  Playground playground(device, 1);
  playground.adopt(world);
  Film film;
  for (int done = 0; done <= steps; ++done) {
    if (done > 0) playground.advance();
    shoot(film, playground.world(), done, steps);
  }
  return film;
}

}  // namespace kiln::automata
