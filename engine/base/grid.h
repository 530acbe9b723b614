#pragma once

#include <cstdint>

namespace kiln {

enum class Boundary : uint8_t { Zero, Periodic };

/// A cell's 3×3 neighbourhood is numbered row by row, so the cell itself is 4, and a cell is neighbour
/// 8 - j of its own neighbour j.
inline constexpr int neighbourhood = 9;
inline constexpr int centre = 4;

/// A batch of equal grids. Cells are numbered [batch, y, x].
struct Grid {
  int batch = 1;
  int height = 1;
  int width = 1;
  Boundary boundary = Boundary::Zero;

  [[nodiscard]] int64_t cells() const { return int64_t{batch} * height * width; }

  bool operator==(const Grid&) const = default;

  /// The number of a cell's neighbour, or -1 beyond a zero boundary.
  [[nodiscard]] int neighbour(int cell, int which) const {
    const int x = cell % width + which % 3 - 1;
    const int y = cell / width % height + which / 3 - 1;
    if (boundary == Boundary::Zero && (x < 0 || x >= width || y < 0 || y >= height)) return -1;
    return cell - cell % (width * height) + (y + height) % height * width + (x + width) % width;
  }
};

}  // namespace kiln
