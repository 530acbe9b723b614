#include "engine/automata/state.h"

#include <algorithm>

namespace kiln::automata {

void State::set(int channel, int64_t cell, float value) {
  if (!isBits_)
    values_.floats()[channel * cells() + cell] = value;
  else if (value > 0.5F)
    bits_.set(channel, cell);
  else
    bits_.clear(channel, cell);
}

void State::clear(const BitPlanes& where) {
  for (int channel = 0; channel < channels(); ++channel) {
    if (isBits_) {
      std::ranges::transform(bits_.plane(channel), where.plane(0), bits_.plane(channel).begin(),
                             [](uint64_t word, uint64_t cleared) { return word & ~cleared; });
      continue;
    }
    const std::span<float> plane = values_.floats().subspan(channel * where.cells(), where.cells());
    for (int64_t cell = 0; cell < where.cells(); ++cell) {
      if (where.get(0, cell)) plane[cell] = 0;
    }
  }
}

Array State::toArray(int count, const Grid& grid) const {
  const Shape shape{count, grid.batch, grid.height, grid.width};
  if (isBits_) return {shape, bits_.toFloats(count)};
  const std::span<const float> first = values_.floats().first(count * cells());
  return {shape, {first.begin(), first.end()}};
}

BitPlanes State::rounded(int count) const {
  if (!isBits_) {
    const std::span<const float> first = values_.floats().first(count * cells());
    return BitPlanes(Array({count, cells()}, {first.begin(), first.end()}));
  }
  BitPlanes first(count, cells());
  for (int channel = 0; channel < count; ++channel)
    std::ranges::copy(bits_.plane(channel), first.plane(channel).begin());
  return first;
}

bool State::operator==(const State& other) const {
  if (isBits_ != other.isBits_) return false;
  return isBits_ ? bits_ == other.bits_ : std::ranges::equal(values_.floats(), other.values_.floats());
}

}  // namespace kiln::automata
