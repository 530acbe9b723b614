#pragma once

#include "engine/models/logic_ca/rollout/tile_program.h"

namespace kiln::logic_ca {

inline constexpr int maxTileVectors = 4;
inline constexpr int maxTileCells = 16 * maxTileVectors;

/// One thread's memory for a tile. A row holds one value for each of its cells: a whole number of vectors.
struct Tile {
  const TileProgram* program;
  float* coefficients;  ///< Four for each of the program's gates.
  float* neighbours;    ///< [channel, neighbour]. The backward pass replaces them by their gradient.
  float* kernelValues;  ///< `kernelRows` rows.
  float* updateValues;  ///< The update's inputs, then the rows of its layers.
  float* exchange;      ///< Gradients: three stretches of `widest` rows and a neighbourhood, then `gradientRows`.
  float* result;        ///< A row for each channel: the next state, or for the backward pass its gradient.
  float* sums;          ///< The gradient of `coefficients`, summed over the tiles so far.
};

/// The passes for this processor, by the number of vectors in a row less one.
struct TileKernels {
  using Pass = void (*)(const Tile&);

  const char* target;
  int lanes;
  std::array<Pass, maxTileVectors> forward;
  std::array<Pass, maxTileVectors> backward;
  std::array<Pass, maxTileVectors> backwardMagnitudes;
};

TileKernels tileKernels();

}  // namespace kiln::logic_ca
