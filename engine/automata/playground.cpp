#include "engine/automata/playground.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/automata/goals/picture.h"

namespace kiln::logic_ca {
namespace {

constexpr int keyframeEvery = 16;

void requireRoom(const Rule& rule, const PlaySetup& setup) {
  const int64_t most = (setup.withSoft ? int64_t{1} << 21 : int64_t{1} << 27) / rule.wiring->channels;
  if (setup.grid.cells() <= most) return;
  throw InputError("", fmt::format("this rule plays {}on at most {} cells, and {}×{} is {}",
                                   setup.withSoft ? "with its soft form " : "", most, setup.grid.width,
                                   setup.grid.height, setup.grid.cells()));
}

Array softCopy(const World& world) {
  const Grid& grid = world.setup.grid;
  return world.setup.withSoft
             ? Array({world.hard.planes(), 1, grid.height, grid.width}, world.hard.toFloats(world.hard.planes()))
             : Array();
}

void copyTruth(World& world) { std::ranges::copy(world.hard.plane(0), world.truth.plane(0).begin()); }

}  // namespace

Array World::shown(int side) const {
  const Grid& grid = setup.grid;
  const int64_t height = std::min(grid.height, side);
  const int64_t width = std::min(grid.width, side);
  Array cells({DType::F32, {rule->shownChannels, height, width}});
  float* to = cells.floats().data();
  for (int channel = 0; channel < rule->shownChannels; ++channel) {
    for (int64_t y = grid.height / 2 - height / 2, end = y + height; y < end; ++y) {
      for (int64_t x = 0; x < width; ++x)
        *to++ = hard.get(channel, y * grid.width + grid.width / 2 - width / 2 + x) ? 1 : 0;
    }
  }
  return cells;
}

Playground::Playground(Device device, int threads) : device_(std::move(device)), pool_(threads) {}

void Playground::adopt(World world) {
  world_ = std::move(world);
  keyframes_.clear();
  edited_ = true;
}

void Playground::restart(std::shared_ptr<const Rule> rule, const PlaySetup& setup) {
  requireRoom(*rule, setup);
  Random random(++restarts_);
  World world{std::move(rule), setup};
  world.hard = makeStart(setup.start, world.rule->wiring->channels, setup.grid, random);
  world.dead = world.truth = BitPlanes(1, setup.grid.cells());
  world.soft = softCopy(world);
  copyTruth(world);
  adopt(std::move(world));
}

void Playground::change(std::shared_ptr<const Rule> rule, const PlaySetup& setup) {
  const PlaySetup before = world_.setup;
  if (rule->wiring->channels != world_.hard.planes() || setup.grid.width != before.grid.width ||
      setup.grid.height != before.grid.height) {
    restart(std::move(rule), setup);
    return;
  }
  requireRoom(*rule, setup);
  world_.rule = std::move(rule);
  world_.setup = setup;
  if (setup.withSoft != before.withSoft) world_.soft = softCopy(world_);
  if (setup.truth != before.truth) copyTruth(world_);
  edited_ = true;
}

void Playground::setCell(int64_t cell, int channel, bool alive) {
  const auto put = alive ? &BitPlanes::set : &BitPlanes::clear;
  (world_.hard.*put)(channel, cell);
  if (channel == 0) (world_.truth.*put)(0, cell);
  if (world_.setup.withSoft) world_.soft.floats()[channel * world_.hard.cells() + cell] = alive ? 1 : 0;
  edited_ = true;
}

void Playground::brush(Brush brush, int left, int top, int width, int height) {
  const Grid& grid = world_.setup.grid;
  for (int64_t y = std::max(top, 0); y < std::min(top + height, grid.height); ++y) {
    for (int64_t x = std::max(left, 0); x < std::min(left + width, grid.width); ++x) {
      for (int channel = 0; channel < world_.hard.planes(); ++channel)
        setCell(y * grid.width + x, channel, brush == Brush::Paint);
      (world_.dead.*(brush == Brush::HoldDead ? &BitPlanes::set : &BitPlanes::clear))(0, y * grid.width + x);
    }
  }
}

void Playground::releaseAll() {
  std::ranges::fill(world_.dead.plane(0), 0);
  edited_ = true;
}

void Playground::stamp(const Array& cells) {
  const Grid& grid = world_.setup.grid;
  const Shape& shape = cells.shape();
  if (shape[1] > grid.height || shape[2] > grid.width) {
    throw InputError("", fmt::format("the pattern is {}×{}, and does not fit the {}×{} grid", shape[2], shape[1],
                                     grid.width, grid.height));
  }
  const int64_t corner = (grid.height / 2 - shape[1] / 2) * grid.width + grid.width / 2 - shape[2] / 2;
  const int64_t count = shape[1] * shape[2];
  for (int channel = 0; channel < world_.hard.planes(); ++channel) {
    for (int64_t at = 0; at < count; ++at)
      setCell(corner + at / shape[2] * grid.width + at % shape[2], channel,
              channel < shape[0] && cells.floats()[channel * count + at] > 0.5F);
  }
}

void Playground::prepare() {
  const PlaySetup& setup = world_.setup;
  const bool newGrid = !hard_ || hard_->grid() != setup.grid;
  if (newGrid) {
    hard_.emplace(setup.grid, &pool_);
    truth_.emplace(setup.grid, &pool_);
  }
  if (std::exchange(preparedRule_, world_.rule) != world_.rule || newGrid) {
    hard_->load(world_.rule->netlist(world_.hard.planes()));
    soft_.reset();
  }
  if ((std::exchange(preparedTruth_, setup.truth) != setup.truth || newGrid) && setup.truth)
    truth_->load(setup.truth->netlist());
  if (setup.withSoft && !soft_) soft_.emplace(device_, *world_.rule, setup.grid);
}

void Playground::compute() {
  prepare();
  const BitPlanes fire = fireMask(world_.setup.grid, world_.setup.fireRate, 0, world_.step++);
  const std::span<const uint64_t> dead = world_.dead.plane(0);
  const auto step = [&](Simulator& simulator, BitPlanes& state) {
    simulator.step(state, fire.plane(0));
    for (int channel = 0; channel < state.planes(); ++channel) {
      std::ranges::transform(state.plane(channel), dead, state.plane(channel).begin(),
                             [](uint64_t cells, uint64_t held) { return cells & ~held; });
    }
  };
  step(*hard_, world_.hard);
  if (world_.setup.truth) step(*truth_, world_.truth);
  if (!world_.setup.withSoft) return;
  world_.soft = soft_->step(world_.soft, fire);
  const std::span<float> values = world_.soft.floats();
  for (int64_t at = 0; at < std::ssize(values); ++at)
    values[at] = world_.dead.get(0, at % fire.cells()) ? 0 : values[at];
}

void Playground::remember() {
  if (!std::exchange(edited_, false) && world_.step < keyframes_.back().step + keyframeEvery) return;
  if (!keyframes_.empty() && keyframes_.back().step == world_.step) keyframes_.pop_back();
  keyframes_.push_back(world_);
  while (keyframes_.size() > 1 && keyframes_[1].step <= world_.step - stepsBack) keyframes_.pop_front();
}

void Playground::advance() {
  remember();
  compute();
}

bool Playground::back() {
  const int wanted = world_.step - 1;
  if (keyframes_.empty() || wanted < keyframes_.front().step) return false;
  const std::shared_ptr<const Rule> rule = world_.rule;
  const PlaySetup setup = world_.setup;
  while (keyframes_.back().step > wanted) keyframes_.pop_back();
  for (world_ = keyframes_.back(); world_.step < wanted;) compute();
  change(rule, setup);  // The cells go back, but not the controls.
  return true;
}

}  // namespace kiln::logic_ca
