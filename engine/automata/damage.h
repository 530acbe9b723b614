#pragma once

#include "engine/automata/state.h"
#include "engine/tensor/ops.h"

/// Damage is a rectangle of zeros in all channels, at a random place wholly inside the grid.
namespace kiln::automata {

struct Hole {
  int left;
  int top;
  int width;
  int height;
};

Hole randomHole(const Grid& grid, int width, int height, Random& random);

/// Cuts a square hole into each grid of a state.
void cutHoles(State& state, const Grid& grid, int side, Random& random);

/// Cuts one into about half of some states on the device, [channels, batch, height, width].
Tensor withHoles(const Tensor& states, int side, const RandomKey& key);

}  // namespace kiln::automata
