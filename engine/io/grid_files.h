#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/base/files.h"

/// Many grids of bits, from a .npy file, a GIF, or a folder of pictures or Life patterns.
namespace kiln {

struct Grids {
  static constexpr int8_t unknown = -1;  ///< NaN, or a transparent pixel.

  struct Origin {
    std::string file;
    int index;  ///< Within a file that holds several grids, and otherwise -1.
    int film;   ///< Grids of one film have the same number.
  };

  int height = 0;
  int width = 0;
  int channels = 1;
  int cellSide = 1;               ///< In pixels, where the pictures were enlarged.
  std::vector<Origin> origins{};  ///< One for each grid.
  std::vector<int8_t> values{};   ///< [grid, height, width, channel]

  [[nodiscard]] int count() const { return static_cast<int>(origins.size()); }
  [[nodiscard]] int64_t cells() const { return int64_t{height} * width; }
  [[nodiscard]] int8_t at(int grid, int64_t cell, int channel) const {
    return values[(grid * cells() + cell) * channels + channel];
  }
  /// Such as "film.npy[12]" or "7.png".
  [[nodiscard]] std::string nameOf(int grid) const;
  /// Such as "row 2, column 4 of film.npy[12]". All count from 0.
  [[nodiscard]] std::string placeOf(int grid, int64_t cell) const;
  /// Such as "40 grids of 32×24 with 2 channels".
  [[nodiscard]] std::string description() const;
};

inline constexpr int64_t mostGridValues = int64_t{1} << 25;

/// Reads the grids at each path. The pictures of all paths are taken to share their colours and their enlargement.
/// Throws InputError, naming the file and the grid.
std::vector<Grids> readGrids(const std::vector<Path>& paths);

/// The same for a .npy file alone.
Grids readArrayGrids(const Path& file);

}  // namespace kiln
