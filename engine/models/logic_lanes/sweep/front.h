#pragma once

#include <array>
#include <vector>

#include "engine/tensor/array.h"

namespace kiln::logic_lanes {

/// A cell's flags say whether it lies at or left of the seed, at or right of it, at or above it, and at or below it.
inline constexpr int sideFlags = 4;

/// The cells of a grid in the order in which they are born: by their distance from the seed, along rows and columns.
/// A cell's number in this order is its place.
struct Front {
  static constexpr int none = -1;

  Front(int height, int width);

  [[nodiscard]] int places() const { return static_cast<int>(cells.size()); }
  [[nodiscard]] int rings() const { return static_cast<int>(ringStarts.size()) - 1; }

  std::vector<int> cells;       ///< For each place, its cell, counted row by row.
  std::vector<int> ringStarts;  ///< The first place at each distance, and then the number of places.
  /// For each place, those of the neighbours toward the seed: in its row, and in its column.
  std::vector<std::array<int, 2>> parents;
  /// The inverse: the places that have it as the parent in their row (two), and in their column (two).
  std::vector<std::array<int, 4>> children;
  Array flags;  ///< [sideFlags, places]
};

}  // namespace kiln::logic_lanes
