#include "engine/automata/damage.h"

namespace kiln::automata {

Hole randomHole(const Grid& grid, int width, int height, Random& random) {
  const int top = random.below(grid.height - height + 1);
  const int left = random.below(grid.width - width + 1);
  return {left, top, width, height};
}

void cutHoles(State& state, const Grid& grid, int side, Random& random) {
  BitPlanes holes(1, grid.cells());
  for (int64_t item = 0; item < grid.batch; ++item) {
    const Hole hole = randomHole(grid, side, side, random);
    for (int y = hole.top; y < hole.top + side; ++y) {
      for (int x = hole.left; x < hole.left + side; ++x) holes.set(0, (item * grid.height + y) * grid.width + x);
    }
  }
  state.clear(holes);
}

Tensor withHoles(const Tensor& states, int side, const RandomKey& key) {
  const Tensor draws = randomUniform({3, states.size(1), 1, 1}, key);
  const auto within = [&](int axis, const Shape& along) {
    const Tensor first = floor(select(draws, 0, axis - 1) * (states.size(axis) - side + 1));
    const Tensor offset = reshape(arange(states.size(axis)), along) - first;
    return logicalAnd(offset >= 0, offset < side);
  };
  const Tensor isChosen = select(draws, 0, 0) < 0.5;
  return where(logicalAnd(isChosen, logicalAnd(within(2, {-1, 1}), within(3, {-1}))), 0.0, states);
}

}  // namespace kiln::automata
