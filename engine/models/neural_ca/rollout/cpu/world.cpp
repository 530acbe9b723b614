#include "engine/models/neural_ca/rollout/cpu/world.h"

#include <algorithm>

#include "engine/cpu/vectorise.h"
#include "engine/models/neural_ca/rollout/cpu/sight.h"

namespace kiln::neural_ca {
namespace {

constexpr int firstCellMark = 2;

/// Without a call to memcpy, which would cost more than a cell's channels do.
void copyCell(const float* from, int channels, float* to) {
  for (int at = 0; at < channels; at += widthUnit) __builtin_memcpy(to + at, from + at, sizeof(float) * widthUnit);
}

}  // namespace

World::World(const RolloutShape& shape)
    : shape_(shape),
      network_(shape),
      mature_(shape.cellsOfAGrid()),
      occupied_(mature_),
      alive_(mature_),
      chosen_(mature_),
      widened_(mature_),
      firing_(shape.cellsOfAGrid() + 1),
      updates_(mature_.size() * shape.channels),
      outside_(shape.channels),
      advance_(cpu::vectorised<advance>()) {}

void World::begin(float* state) {
  state_ = state;
  std::ranges::fill(occupied_, 1);
  for (size_t cell = 0; cell < mature_.size(); ++cell)
    mature_[cell] = state[cell * shape_.channels + alphaChannel] > matureAlpha ? 1 : 0;
}

void World::step(const Layers& layers, const float* fire, const StepRecord<float, int32_t>& record) {
  advance_(*this, layers, fire, record);
}

void World::advance(World& world, const Layers& layers, const float* fire, const StepRecord<float, int32_t>& record) {
  world.listFiring(fire);
  world.computeUpdates(layers);
  world.findSurvivors();
  world.applyUpdates(record);
}

void World::dilate(const Mask& cells, Mask& dilated) {
  const int64_t height = shape_.grid.height;
  const int64_t width = shape_.grid.width;
  const bool wraps = shape_.grid.boundary == Boundary::Periodic;
  for (int64_t y = 0; y < height; ++y) {
    const uint8_t* const from = cells.data() + y * width;
    uint8_t* const to = widened_.data() + y * width;
    for (int64_t x = 1; x + 1 < width; ++x) to[x] = from[x - 1] | from[x] | from[x + 1];
    to[0] = from[0] | from[1 % width] | from[wraps ? width - 1 : 0];
    to[width - 1] = from[width - 1] | from[std::max<int64_t>(width - 2, 0)] | from[wraps ? 0 : width - 1];
  }
  for (int64_t y = 0; y < height; ++y) {
    const uint8_t* const above = widened_.data() + (y > 0 ? y - 1 : (wraps ? height - 1 : y)) * width;
    const uint8_t* const level = widened_.data() + y * width;
    const uint8_t* const below = widened_.data() + (y + 1 < height ? y + 1 : (wraps ? 0 : y)) * width;
    uint8_t* const to = dilated.data() + y * width;
    for (int64_t x = 0; x < width; ++x) to[x] = above[x] | level[x] | below[x];
  }
}

// A dead cell next to a living one cannot survive, but its new alpha can keep that neighbour alive.
void World::listFiring(const float* fire) {
  if (shape_.dynamics.cellsDie) {
    dilate(mature_, alive_);
    dilate(alive_, chosen_);
  } else {
    std::ranges::fill(chosen_, 1);
  }
  const uint8_t* const chosen = chosen_.data();
  int* const firing = firing_.data();
  int count = 0;
  for (int cell = 0, cells = shape_.cellsOfAGrid(); cell < cells; ++cell) {
    if (chosen[cell] == 0) continue;
    firing[count] = cell;
    count += fire[cell] != 0 ? 1 : 0;
  }
  firingCount_ = count;
}

void World::computeUpdates(const Layers& layers) {
  const int channels = shape_.channels;
  for (int first = 0; first < firingCount_; first += Network::blockCells) {
    const int count = std::min(Network::blockCells, firingCount_ - first);
    for (int at = 0; at < count; ++at)
      perceive(shape_, around(shape_, state_, firing_[first + at], outside_.data()), network_.perceived(at));
    network_.forward(layers, count);
    for (int at = 0; at < count; ++at)
      copyCell(network_.update(at), channels, updates_.data() + int64_t{first + at} * channels);
  }
}

void World::findSurvivors() {
  if (!shape_.dynamics.cellsDie) return;
  const int64_t channels = shape_.channels;
  for (int at = 0; at < firingCount_; ++at) {
    const float alpha = state_[firing_[at] * channels + alphaChannel] + updates_[at * channels + alphaChannel];
    mature_[firing_[at]] = alpha > matureAlpha ? 1 : 0;
  }
  dilate(mature_, chosen_);
  std::ranges::transform(chosen_, alive_, chosen_.begin(), std::bit_and<uint8_t>());
  std::ranges::transform(mature_, chosen_, mature_.begin(), std::bit_and<uint8_t>());
}

void World::applyUpdates(const StepRecord<float, int32_t>& record) {
  const int channels = shape_.channels;
  const uint8_t* const survives = chosen_.data();
  int changed = 0;
  const auto change = [&](int cell) {
    float* const values = state_ + int64_t{cell} * channels;
    if (record.values) {
      copyCell(values, channels, record.values + int64_t{changed} * channels);
      record.marks[firstCellMark + changed] = cell;
    }
    ++changed;
    return values;
  };
  for (int at = 0; at < firingCount_; ++at) {
    if (survives[firing_[at]] == 0) continue;
    auto* const values = reinterpret_cast<Channels*>(change(firing_[at]));
    const auto* const update = reinterpret_cast<const Channels*>(updates_.data() + int64_t{at} * channels);
    for (int part = 0; part < channels / channelsInAVector; ++part) values[part] += update[part];
  }
  const int updated = changed;
  const uint8_t* const occupied = occupied_.data();
  for (int cell = 0, cells = shape_.cellsOfAGrid(); cell < cells; ++cell) {
    if (occupied[cell] > survives[cell]) copyCell(outside_.data(), channels, change(cell));
  }
  std::swap(occupied_, chosen_);
  if (!record.marks) return;
  record.marks[0] = updated;
  record.marks[1] = changed;
}

ReverseWorld::ReverseWorld(const RolloutShape& shape)
    : shape_(shape),
      network_(shape),
      state_(static_cast<size_t>(shape.cellsOfAGrid()) * shape.channels),
      ofUpdates_(state_.size()),
      outside_(shape.channels),
      lost_(shape.channels),
      retreat_(cpu::vectorised<retreat>()) {}

void ReverseWorld::begin(const float* end, float* gradient) {
  std::copy_n(end, state_.size(), state_.begin());
  gradient_ = gradient;
}

void ReverseWorld::undo(const ReverseLayers& layers, const StepRecord<const float, const int32_t>& record,
                        Layers& sums) {
  retreat_(*this, layers, record, sums);
}

// A cell that stays dead gathers a gradient that it should not have. That is cleared at the step of its death, before
// it can reach anything; and all cells count as living before the first step.
void ReverseWorld::retreat(ReverseWorld& world, const ReverseLayers& layers,
                           const StepRecord<const float, const int32_t>& record, Layers& sums) {
  const RolloutShape& shape = world.shape_;
  const int channels = shape.channels;
  const int updated = record.marks[0];
  const int32_t* const cells = record.marks + firstCellMark;
  for (int64_t at = 0; at < record.marks[1]; ++at) {
    float* const gradient = world.gradient_ + int64_t{cells[at]} * channels;
    copyCell(record.values + at * channels, channels, world.state_.data() + int64_t{cells[at]} * channels);
    if (at < updated)
      copyCell(gradient, channels, world.ofUpdates_.data() + at * channels);
    else
      copyCell(world.outside_.data(), channels, gradient);
  }
  Network& network = world.network_;
  for (int first = 0; first < updated; first += Network::blockCells) {
    const int count = std::min(Network::blockCells, updated - first);
    for (int at = 0; at < count; ++at) {
      perceive(shape, around(shape, world.state_.data(), cells[first + at], world.outside_.data()),
               network.perceived(at));
      copyCell(world.ofUpdates_.data() + int64_t{first + at} * channels, channels, network.update(at));
    }
    network.backward(layers, count, sums);
    for (int at = 0; at < count; ++at)
      spread(shape, network.perceived(at), around(shape, world.gradient_, cells[first + at], world.lost_.data()));
  }
}

}  // namespace kiln::neural_ca
