#include "engine/automata/playground.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace kiln::automata {
namespace {

constexpr int keyframeEvery = 16;

void requireRoom(const Automaton& rule, const PlaySetup& setup) {
  const bool hasFloats = setup.withSoft || !rule.isDiscrete();
  const int64_t most = (hasFloats ? int64_t{1} << 21 : int64_t{1} << 27) / rule.channels();
  if (setup.grid.cells() <= most) return;
  throw InputError("", fmt::format("this rule plays {}on at most {} cells, and {}×{} is {}",
                                   setup.withSoft ? "with its soft form " : "", most, setup.grid.width,
                                   setup.grid.height, setup.grid.cells()));
}

std::optional<State> softCopy(const World& world) {
  if (!world.setup.withSoft || !world.rule->softForm()) return std::nullopt;
  return State(world.state.toArray(world.state.channels(), world.setup.grid));
}

std::shared_ptr<const State> targetOf(const World& world) {
  const Goal* goal = world.setup.goal.get();
  if (!goal || !goal->task().kind->drawsPattern) return nullptr;
  return std::make_shared<const State>(targetFor(*goal, world.setup.grid, world.state));
}

int64_t differingCells(const BitPlanes& found, const BitPlanes& wanted) {
  int64_t count = 0;
  for (int64_t word = 0; word < wanted.words(); ++word) {
    uint64_t differs = 0;
    for (int plane = 0; plane < wanted.planes(); ++plane)
      differs |= found.plane(plane)[word] ^ wanted.plane(plane)[word];
    count += std::popcount(differs);
  }
  return count;
}

}  // namespace

std::optional<int64_t> World::wrongCells() const {
  if (!target || setup.degrees != 0) return std::nullopt;
  if (target->isBits()) return differingCells(state.rounded(target->channels()), target->bits());
  int64_t count = 0;
  for (int64_t cell = 0; cell < state.cells(); ++cell) {
    bool isRight = true;
    for (int channel = 0; channel < target->channels(); ++channel)
      isRight = isRight && std::abs(state.at(channel, cell) - target->at(channel, cell)) <= 0.25F;
    count += isRight ? 0 : 1;
  }
  return count;
}

Playground::Playground(Device& device, int threads) : device_(device), pool_(threads) {}

void Playground::adopt(World world) {
  world_ = std::move(world);
  world_.firstStep = world_.step;
  keyframes_.clear();
  markEdited();
}

void Playground::markEdited() {
  edited_ = true;
  world_.lastStep = world_.step;
}

void Playground::restart(std::shared_ptr<const Automaton> rule, const PlaySetup& setup) {
  requireRoom(*rule, setup);
  Random random(++restarts_);
  World world{std::move(rule), setup};
  world.state = world.rule->firstState(setup.start, setup.grid, random);
  world.dead = BitPlanes(1, setup.grid.cells());
  world.truth = world.state.rounded(1);
  world.soft = softCopy(world);
  world.target = targetOf(world);
  if (world.setup.grid != world_.setup.grid || world.rule != world_.rule) {
    undone_.clear();
    redone_.clear();
  }
  adopt(std::move(world));
}

void Playground::change(std::shared_ptr<const Automaton> rule, const PlaySetup& setup) {
  const PlaySetup before = world_.setup;
  const bool sameCells = rule->channels() == world_.state.channels() && rule->isDiscrete() == world_.state.isBits();
  if (!sameCells || setup.grid.width != before.grid.width || setup.grid.height != before.grid.height) {
    restart(std::move(rule), setup);
    return;
  }
  requireRoom(*rule, setup);
  world_.rule = std::move(rule);
  world_.setup = setup;
  if (setup.withSoft != before.withSoft) world_.soft = softCopy(world_);
  if (setup.truth != before.truth) world_.truth = world_.state.rounded(1);
  if (setup.goal != before.goal) world_.target = targetOf(world_);
  markEdited();
}

void Playground::setCell(int64_t cell, int channel, bool alive) {
  world_.state.set(channel, cell, alive ? 1 : 0);
  if (world_.soft) world_.soft->set(channel, cell, alive ? 1 : 0);
  if (channel == 0) world_.truth.put(0, cell, alive);
  markEdited();
}

void Playground::brush(Brush brush, int left, int top, int width, int height) {
  const Grid& grid = world_.setup.grid;
  if (brush == Brush::Paint && world_.rule->plantsSeeds()) {
    plant(left + width / 2, top + height / 2);
    return;
  }
  const int channels = brush == Brush::Paint ? world_.rule->drawnChannels() : world_.state.channels();
  for (int64_t y = std::max(top, 0); y < std::min(top + height, grid.height); ++y) {
    for (int64_t x = std::max(left, 0); x < std::min(left + width, grid.width); ++x) {
      for (int channel = 0; channel < channels; ++channel) setCell(y * grid.width + x, channel, brush == Brush::Paint);
      world_.dead.put(0, y * grid.width + x, brush == Brush::HoldDead);
    }
  }
}

void Playground::plant(int x, int y) {
  const Grid& grid = world_.setup.grid;
  if (x < 0 || x >= grid.width || y < 0 || y >= grid.height) return;
  const int64_t cell = int64_t{y} * grid.width + x;
  for (int channel = 0; channel < world_.state.channels(); ++channel)
    setCell(cell, channel, world_.rule->seed.empty() || world_.rule->seed[channel] != 0);
  world_.dead.put(0, cell, false);
}

void Playground::seed(int x, int y) {
  if (!world_.rule->plantsSeeds()) {
    const PlaySetup setup = world_.setup;
    PlaySetup empty = setup;
    empty.start = Start::Zero;
    restart(world_.rule, empty);
    world_.setup = setup;
  }
  plant(x, y);
}

void Playground::releaseAll() {
  std::ranges::fill(world_.dead.plane(0), 0);
  markEdited();
}

void Playground::beginStroke() {
  constexpr int64_t budget = 128 << 20;
  undone_.push_back(world_);
  redone_.clear();
  while (std::ssize(undone_) > std::clamp<int64_t>(budget / world_.state.bytes(), 1, 64)) undone_.pop_front();
}

/// The cells go back, but not the controls.
void Playground::exchange(std::deque<World>& from, std::deque<World>& to) {
  if (from.empty()) return;
  to.push_back(world_);
  adopt(std::move(from.back()));
  from.pop_back();
  change(to.back().rule, PlaySetup(to.back().setup));
}

void Playground::stamp(const Array& cells, std::optional<std::array<int, 2>> around) {
  const Grid& grid = world_.setup.grid;
  const Shape& shape = cells.shape();
  if (shape[1] > grid.height || shape[2] > grid.width) {
    throw InputError("", fmt::format("the pattern is {}×{}, and does not fit the {}×{} grid", shape[2], shape[1],
                                     grid.width, grid.height));
  }
  const auto [x, y] = around.value_or(std::array{grid.width / 2, grid.height / 2});
  const int64_t left = std::clamp<int64_t>(x - shape[2] / 2, 0, grid.width - shape[2]);
  const int64_t top = std::clamp<int64_t>(y - shape[1] / 2, 0, grid.height - shape[1]);
  const int64_t corner = top * grid.width + left;
  const int64_t count = shape[1] * shape[2];
  for (int channel = 0; channel < world_.state.channels(); ++channel) {
    for (int64_t at = 0; at < count; ++at)
      setCell(corner + at / shape[2] * grid.width + at % shape[2], channel,
              channel < shape[0] && cells.floats()[channel * count + at] > 0.5F);
  }
}

void Playground::prepare() {
  const PlaySetup& setup = world_.setup;
  const Workplace place{device_, &pool_};
  const int channels = world_.rule->channels();
  const bool newGrid = preparedGrid_ != setup.grid;
  if (newGrid || preparedRule_ != world_.rule || preparedDegrees_ != setup.degrees) {
    turnedRule_ = world_.rule->turned(setup.degrees);
    stepper_ = (turnedRule_ ? turnedRule_ : world_.rule)->stepper(setup.grid, channels, place);
    softStepper_.reset();
  }
  if (world_.soft && !softStepper_) softStepper_ = world_.rule->softForm()->stepper(setup.grid, channels, place);
  if (setup.truth && (newGrid || preparedTruth_ != setup.truth))
    truth_.emplace(setup.grid, &pool_).load(setup.truth->netlist());
  preparedGrid_ = setup.grid;
  preparedRule_ = world_.rule;
  preparedDegrees_ = setup.degrees;
  preparedTruth_ = setup.truth;
}

void Playground::compute() {
  prepare();
  const BitPlanes fire = fireMask(world_.setup.grid, world_.setup.fireRate, 0, world_.step);
  ++world_.step;
  stepper_->step(world_.state, fire.plane(0));
  world_.state.clear(world_.dead);
  if (world_.soft) {
    softStepper_->step(*world_.soft, fire.plane(0));
    world_.soft->clear(world_.dead);
  }
  if (world_.setup.truth) {
    State truth(std::move(world_.truth));
    truth_->step(truth.bits(), fire.plane(0));
    truth.clear(world_.dead);
    world_.truth = std::move(truth.bits());
  }
}

void Playground::remember() {
  while (!keyframes_.empty() && keyframes_.back().step > world_.lastStep) keyframes_.pop_back();
  if (!edited_ && world_.step < keyframes_.back().step + keyframeEvery) return;
  edited_ = false;
  if (!keyframes_.empty() && keyframes_.back().step == world_.step) keyframes_.pop_back();
  keyframes_.push_back(world_);
  while (keyframes_.size() > 1 && keyframes_[1].step <= world_.step - stepsBack) keyframes_.pop_front();
  world_.firstStep = keyframes_.front().step;
}

void Playground::advance() {
  world_.lastStep = world_.step;
  remember();
  compute();
  world_.lastStep = world_.step;
}

void Playground::seek(int step) {
  remember();
  const std::shared_ptr<const Automaton> rule = world_.rule;
  const PlaySetup setup = world_.setup;
  const int first = world_.firstStep;
  const int last = world_.lastStep;
  const int wanted = std::clamp(step, first, last);
  const World& keyframe = *std::prev(std::ranges::upper_bound(keyframes_, wanted, {}, &World::step));
  if (keyframe.step > world_.step || wanted < world_.step) world_ = keyframe;
  while (world_.step < wanted) compute();
  if (world_.rule != rule || world_.setup != setup) change(rule, setup);  // The cells go back, but not the controls.
  world_.firstStep = first;
  world_.lastStep = edited_ ? wanted : last;
}

bool Playground::back() {
  const int from = world_.step;
  seek(from - 1);
  return world_.step < from;
}

}  // namespace kiln::automata
