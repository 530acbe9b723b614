#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace kiln {

/// A bijective mix in which every input bit affects every output bit.
constexpr uint32_t scramble(uint32_t x) {
  x = (x ^ (x >> 16)) * 0x7feb352dU;
  x = (x ^ (x >> 15)) * 0x846ca68bU;
  return x ^ (x >> 16);
}

/// Random bits as a pure function of their coordinates, so that devices and resumed runs agree.
/// `randomBits` in gpu/kernels/scalar.glsl is its twin.
constexpr uint32_t randomBits(uint32_t key, uint32_t step, uint32_t index) {
  const uint32_t inner = scramble(step ^ scramble(key + 0x9e3779b9U));
  const uint32_t outer = scramble(key + scramble(step + 0x85ebca6bU));
  return scramble(scramble(index + inner) ^ outer);
}

/// The key of one independent stream of a seed.
constexpr uint32_t streamKey(uint32_t seed, uint32_t stream) { return randomBits(seed, stream, 0); }

/// Draws the numbers of (seed, stream, step) in order, on the host.
class Random {
 public:
  explicit Random(uint32_t seed, uint32_t stream = 0, uint32_t step = 0) : key_(streamKey(seed, stream)), step_(step) {}

  uint32_t bits() { return randomBits(key_, step_, index_++); }
  uint64_t word() {
    const uint64_t high = bits();
    return high << 32 | bits();
  }
  /// In [0, 1).
  float uniform() { return static_cast<float>(bits() >> 8) * 0x1p-24F; }
  float uniform(float low, float high) { return low + (high - low) * uniform(); }
  /// In [0, count).
  int below(int count) { return static_cast<int>(uint64_t{bits()} * static_cast<uint64_t>(count) >> 32); }

  /// Unlike std::shuffle, the same on every standard library.
  template <class T>
  void shuffle(std::vector<T>& items) {
    for (int i = static_cast<int>(items.size()); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  uint32_t key_;
  uint32_t step_;
  uint32_t index_ = 0;
};

}  // namespace kiln
