#pragma once

#include <cstdint>
#include <vector>

#include "engine/base/grid.h"
#include "engine/circuit/bit_planes.h"

namespace kiln::automata {

/// The grid of states that are [channels, batch, height, width].
inline Grid gridOf(const Shape& states, Boundary boundary) {
  return {static_cast<int>(states[1]), static_cast<int>(states[2]), static_cast<int>(states[3]), boundary};
}

/// Every channel of every cell of a grid: a bit each in a discrete automaton, and a float each in any other.
class State {
 public:
  State() = default;
  explicit State(BitPlanes bits) : bits_(std::move(bits)) {}
  /// The first axis is the channel.
  explicit State(Array values) : values_(std::move(values)), isBits_(false) {}

  [[nodiscard]] bool isBits() const { return isBits_; }
  [[nodiscard]] int channels() const { return isBits_ ? bits_.planes() : static_cast<int>(values_.shape()[0]); }
  [[nodiscard]] int64_t cells() const { return isBits_ ? bits_.cells() : values_.size() / values_.shape()[0]; }

  [[nodiscard]] int64_t bytes() const { return isBits_ ? bits_.planes() * bits_.words() * 8 : values_.type().bytes(); }
  /// Each is empty in the other kind of state.
  [[nodiscard]] BitPlanes& bits() { return bits_; }
  [[nodiscard]] const BitPlanes& bits() const { return bits_; }
  [[nodiscard]] const Array& values() const { return values_; }

  [[nodiscard]] float at(int channel, int64_t cell) const {
    return isBits_ ? static_cast<float>(bits_.get(channel, cell)) : values_.floats()[channel * cells() + cell];
  }

  /// A bit becomes 1 above ½.
  void set(int channel, int64_t cell, float value);
  /// Sets all channels to 0 in the cells of a plane.
  void clear(const BitPlanes& where);

  /// The first channels, [count, batch, height, width].
  [[nodiscard]] Array toArray(int count, const Grid& grid) const;
  /// The first channels, with 1 for a value above ½.
  [[nodiscard]] BitPlanes rounded(int count) const;

  bool operator==(const State& other) const;

 private:
  BitPlanes bits_{0, 0};
  Array values_;
  bool isBits_ = true;
};

}  // namespace kiln::automata
