#include "engine/models/logic_ca/hard_check.h"

#include "engine/circuit/life_rule.h"
#include "engine/models/logic_ca/streams.h"
#include "engine/models/logic_ca/target.h"

namespace kiln::logic_ca {
namespace {

constexpr int firstStarts = 64;
constexpr int confirmingStarts = 1024;

bool isRandom(const TaskSettings& task) { return task.start == Start::Random || task.asynchronous(); }

/// The starts that are simulated together: a power of two, and fewer on large grids.
Grid checkGrid(const TaskSettings& task) {
  constexpr int64_t mostCells = 1 << 20;
  int batch = isRandom(task) ? firstStarts : 1;
  while (batch > 1 && int64_t{batch} * task.height * task.width > mostCells) batch /= 2;
  return {batch, task.height, task.width, task.boundary};
}

}  // namespace

HardCheck::HardCheck(const Settings& settings, const Array& target, uint32_t seed)
    : task_(settings.task),
      channels_(settings.model.channels),
      seed_(seed),
      exhaustive_(task_.goal == Goal::Life && task_.steps == 1 && channels_ == 1),
      simulator_(exhaustive_ ? everyBoardGrid : checkGrid(task_)),
      wanted_(task_.scoredChannels(), simulator_.grid().cells()) {
  if (task_.goal == Goal::Life) {
    trueRule_.emplace(simulator_.grid()).load(LifeRule::parse(task_.rule).value_or(LifeRule{}).netlist());
    return;
  }
  const int64_t cells = int64_t{task_.height} * task_.width;
  for (int channel = 0; channel < wanted_.planes(); ++channel) {
    for (int64_t cell = 0; cell < wanted_.cells(); ++cell) {
      if (target.floats()[channel * cells + cell % cells] != 0) wanted_.set(channel, cell);
    }
  }
}

double HardCheck::tryBatch(Random& random) {
  const Grid& grid = simulator_.grid();
  BitPlanes state = exhaustive_ ? everyBoard() : makeStart(task_.start, channels_, grid, random);
  if (trueRule_) std::ranges::copy(state.plane(0), wanted_.plane(0).begin());
  for (int step = 0; step < task_.steps; ++step) {
    simulator_.step(state, BitPlanes::random(1, grid.cells(), task_.fireRate, random).plane(0));
    if (trueRule_) trueRule_->step(wanted_);
  }
  return static_cast<double>(state.differences(wanted_)) / grid.batch;
}

HardCheck::Result HardCheck::operator()(const Netlist& netlist, int iteration) {
  simulator_.load(netlist);
  Random random(seed_, streams::check, iteration);
  const Grid& grid = simulator_.grid();
  const auto tryStarts = [&](int starts) {
    const int batches = exhaustive_ || !isRandom(task_) ? 1 : starts / grid.batch;
    double wrong = 0;
    for (int batch = 0; batch < batches; ++batch) wrong += tryBatch(random);
    return wrong / batches;
  };
  const double allowed = task_.asynchronous() ? 0.1 : 0;
  double wrong = tryStarts(firstStarts);
  if (wrong <= allowed) wrong = tryStarts(confirmingStarts);
  return {wrong, wrong / (wanted_.planes() * grid.height * grid.width), wrong <= allowed};
}

}  // namespace kiln::logic_ca
