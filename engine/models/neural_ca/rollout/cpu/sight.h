#pragma once

#include "engine/models/neural_ca/rollout/rollout.h"

/// What a cell perceives, on the CPU. These are inline so that they take on the vector width of their caller.
namespace kiln::neural_ca {

using Channels = float __attribute__((vector_size(32), may_alias, aligned(4)));
inline constexpr int channelsInAVector = 8;

/// A cell's neighbourhood, row by row.
struct Around {
  std::array<float*, 9> places;

  Channels* operator[](int place) const { return reinterpret_cast<Channels*>(places[place]); }
};

/// `outside` stands for the cells beyond a zero boundary.
inline Around around(const RolloutShape& shape, float* grid, int cell, float* outside) {
  const int height = shape.grid.height;
  const int width = shape.grid.width;
  const bool wraps = shape.grid.boundary == Boundary::Periodic;
  const auto beside = [wraps](int at, int side) -> std::array<int, 3> {
    return {at > 0 ? at - 1 : (wraps ? side - 1 : -1), at, at + 1 < side ? at + 1 : (wraps ? 0 : -1)};
  };
  const std::array<int, 3> rows = beside(cell / width, height);
  const std::array<int, 3> columns = beside(cell % width, width);
  Around cells{};
#pragma GCC unroll 9
  for (int at = 0; at < 9; ++at) {
    const int y = rows[at / 3];
    const int x = columns[at % 3];
    cells.places[at] = y < 0 || x < 0 ? outside : grid + (int64_t{y} * width + x) * shape.channels;
  }
  return cells;
}

inline void perceive(const RolloutShape& shape, const Around& cells, float* perceived) {
  const int vectors = shape.channels / channelsInAVector;
  auto* const seen = reinterpret_cast<Channels*>(perceived);
  for (int at = 0; at < vectors; ++at) {
    if (shape.dynamics.perception == Perception::Neighbours) {
      for (int neighbour = 0; neighbour < 9; ++neighbour) seen[neighbour * vectors + at] = cells[neighbour][at];
      continue;
    }
    const Channels falling = cells[8][at] - cells[0][at];
    const Channels rising = cells[2][at] - cells[6][at];
    seen[at] = cells[4][at];
    seen[vectors + at] = (falling + rising) * 0.125F + (cells[5][at] - cells[3][at]) * 0.25F;
    seen[2 * vectors + at] = (falling - rising) * 0.125F + (cells[7][at] - cells[1][at]) * 0.25F;
  }
}

/// Adds the gradient of what a cell perceived to the gradients of its neighbourhood.
inline void spread(const RolloutShape& shape, const float* gradient, const Around& cells) {
  const int vectors = shape.channels / channelsInAVector;
  const auto* const seen = reinterpret_cast<const Channels*>(gradient);
  for (int at = 0; at < vectors; ++at) {
    if (shape.dynamics.perception == Perception::Neighbours) {
      for (int neighbour = 0; neighbour < 9; ++neighbour) cells[neighbour][at] += seen[neighbour * vectors + at];
      continue;
    }
    const Channels across = seen[vectors + at] * 0.125F;
    const Channels down = seen[2 * vectors + at] * 0.125F;
    cells[0][at] -= across + down;
    cells[1][at] -= 2 * down;
    cells[2][at] += across - down;
    cells[3][at] -= 2 * across;
    cells[4][at] += seen[at];
    cells[5][at] += 2 * across;
    cells[6][at] -= across - down;
    cells[7][at] += 2 * down;
    cells[8][at] += across + down;
  }
}

}  // namespace kiln::neural_ca
