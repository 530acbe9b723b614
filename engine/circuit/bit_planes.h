#pragma once

#include <span>
#include <vector>

#include "engine/base/random.h"
#include "engine/tensor/array.h"

namespace kiln {

/// Planes of one bit for each cell. Bits past the last cell are kept at 0.
class BitPlanes {
 public:
  BitPlanes(int planes, int64_t cells);
  /// From floats whose first axis is the plane. Values above ½ are 1.
  explicit BitPlanes(const Array& values);
  /// From and to integers, [planes, twice the words].
  BitPlanes(const Array& packed, int64_t cells);
  [[nodiscard]] Array packed() const;
  /// Bits that are 1 with a probability, which is rounded to 16 binary places.
  static BitPlanes random(int planes, int64_t cells, double probability, Random& random);

  [[nodiscard]] int planes() const { return planes_; }
  [[nodiscard]] int64_t cells() const { return cells_; }
  [[nodiscard]] int64_t words() const { return words_; }
  [[nodiscard]] std::span<uint64_t> plane(int index) { return std::span(bits_).subspan(index * words_, words_); }
  [[nodiscard]] std::span<const uint64_t> plane(int index) const {
    return std::span(bits_).subspan(index * words_, words_);
  }

  [[nodiscard]] bool get(int index, int64_t cell) const {
    return (bits_[index * words_ + cell / 64] >> cell % 64 & 1U) != 0;
  }
  void set(int index, int64_t cell) { bits_[index * words_ + cell / 64] |= uint64_t{1} << cell % 64; }
  void clear(int index, int64_t cell) { bits_[index * words_ + cell / 64] &= ~(uint64_t{1} << cell % 64); }

  void put(int index, int64_t cell, bool value) { value ? set(index, cell) : clear(index, cell); }

  /// The first planes as floats, [count, cells].
  [[nodiscard]] std::vector<float> toFloats(int count) const;
  /// How many bits of the other's planes differ from the first of these.
  [[nodiscard]] int64_t differences(const BitPlanes& other) const;

  bool operator==(const BitPlanes&) const = default;

 private:
  void clearPadding();
  int planes_;
  int64_t cells_;
  int64_t words_;
  std::vector<uint64_t> bits_;
};

}  // namespace kiln
