#include "engine/automata/evaluator.h"

#include "engine/automata/goals/picture.h"
#include "engine/automata/streams.h"
#include "engine/circuit/life_rule.h"

namespace kiln::logic_ca {
namespace {

constexpr int firstStarts = 64;
constexpr int confirmingStarts = 1024;
constexpr int lastingRollouts = 10;

bool isRandom(const TaskSettings& task, int damage) {
  return task.start == Start::Random || task.asynchronous() || damage > 0;
}

/// The starts that are simulated together: a power of two, and fewer on large grids.
Grid checkGrid(const TaskSettings& task, int damage) {
  constexpr int64_t mostCells = 1 << 20;
  // A rule is judged where every neighbourhood can occur, however small the grid that it was trained on.
  const int least = task.goal == Goal::Life ? 16 : 1;
  Grid grid{isRandom(task, damage) ? firstStarts : 1, std::max(task.height, least), std::max(task.width, least),
            task.boundary};
  while (grid.batch > 1 && grid.cells() > mostCells) grid.batch /= 2;
  return grid;
}

}  // namespace

HardCheck::HardCheck(const Settings& settings, const Array& target, uint32_t seed)
    : task_(settings.task),
      longest_(settings.longestRollout()),
      holdUntil_(longest_ * (settings.pool > 0 ? lastingRollouts : 1)),
      damage_(settings.pool > 0 ? settings.damage : 0),
      channels_(settings.model.channels),
      seed_(seed),
      exhaustive_(task_.goal == Goal::Life && settings.hasFewCases()),
      simulator_(exhaustive_ ? everyBoardGrid : checkGrid(task_, damage_)),
      wanted_(task_.scoredChannels(), simulator_.grid().cells()) {
  if (task_.goal == Goal::Life) {
    trueRule_.emplace(simulator_.grid()).load(LifeRule::parse(task_.rule).value_or(LifeRule{}).netlist());
    if (!exhaustive_) return;
    BitPlanes next = everyBoard();
    trueRule_->step(next);
    everyCase_ = Cases{simulator_.grid(), everyBoard(), 1, next};
    return;
  }
  const int64_t cells = int64_t{task_.height} * task_.width;
  for (int channel = 0; channel < wanted_.planes(); ++channel) {
    for (int64_t cell = 0; cell < wanted_.cells(); ++cell) {
      if (target.floats()[channel * cells + cell % cells] != 0) wanted_.set(channel, cell);
    }
  }
  if (Random unused(0); settings.hasFewCases())
    everyCase_ =
        Cases{simulator_.grid(), makeStart(task_.start, channels_, simulator_.grid(), unused), task_.steps, wanted_};
}

void HardCheck::cutHoles(BitPlanes& state, Random& random) const {
  const Grid& grid = simulator_.grid();
  for (int64_t item = 0; item < grid.batch; ++item) {
    const int top = random.below(grid.height - damage_ + 1);
    const int left = random.below(grid.width - damage_ + 1);
    for (int at = 0; at < damage_ * damage_; ++at) {
      for (int channel = 0; channel < channels_; ++channel)
        state.clear(channel, (item * grid.height + top + at / damage_) * grid.width + left + at % damage_);
    }
  }
}

double HardCheck::tryBatch(Random& random) {
  const Grid& grid = simulator_.grid();
  BitPlanes state = everyCase_ ? everyCase_->start : makeStart(task_.start, channels_, grid, random);
  if (trueRule_) std::ranges::copy(state.plane(0), wanted_.plane(0).begin());
  const auto advance = [&] {
    simulator_.step(state, BitPlanes::random(1, grid.cells(), task_.fireRate, random).plane(0));
    if (trueRule_) trueRule_->step(wanted_);
  };
  int64_t wrong = 0;
  for (int step = 1; step <= holdUntil_; ++step) {
    advance();
    if (step >= task_.steps) wrong = std::max(wrong, state.differences(wanted_));
  }
  if (damage_ > 0) {
    cutHoles(state, random);
    for (int step = 0; step < longest_; ++step) advance();
    wrong = std::max(wrong, state.differences(wanted_));
  }
  return static_cast<double>(wrong) / grid.batch;
}

HardCheck::Result HardCheck::operator()(const Netlist& netlist, int iteration, bool confirm) {
  simulator_.load(netlist);
  Random random(seed_, streams::check, iteration);
  const Grid& grid = simulator_.grid();
  const auto tryStarts = [&](int starts) {
    const int batches = exhaustive_ || !isRandom(task_, damage_) ? 1 : starts / grid.batch;
    double wrong = 0;
    for (int batch = 0; batch < batches; ++batch) wrong += tryBatch(random);
    return wrong / batches;
  };
  const double allowed = task_.asynchronous() ? 0.1 : 0;
  double wrong = tryStarts(firstStarts);
  if (confirm && wrong <= allowed) wrong = tryStarts(confirmingStarts);
  return {wrong, wrong / (wanted_.planes() * grid.height * grid.width), confirm && wrong <= allowed};
}

}  // namespace kiln::logic_ca
