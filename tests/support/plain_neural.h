#pragma once

#include "engine/models/neural_ca/rollout/rollout.h"

namespace kiln::test {

/// A neural rollout from ordinary tensor ops, in which every cell is computed. Its gradient is autodiff's.
inline Tensor plainNeuralRollout(const neural_ca::Dynamics& dynamics, const neural_ca::Weights<Tensor>& weights,
                                 Tensor state, const Tensor& fire, int steps) {
  const auto shifted = [&](const Tensor& x, int axis, int by) {
    if (dynamics.boundary == Boundary::Periodic) return roll(x, -by, axis);
    return slice(pad(x, axis, 1, 1), axis, 1 + by, 1 + by + x.size(axis));
  };
  const auto around = [&](const Tensor& x) {
    std::vector<Tensor> cells;
    cells.reserve(9);
    for (int place = 0; place < 9; ++place) cells.push_back(shifted(shifted(x, 1, place / 3 - 1), 2, place % 3 - 1));
    return stack(cells, -1);
  };
  const auto alive = [&](const Tensor& x) { return max(around(slice(x, 3, 3, 4)), -1) > 0.1; };
  const Tensor sobel = constant(Array({3, 9}, {0,  0,  0,  0,  8, 0, 0,  0, 0,  //
                                               -1, 0,  1,  -2, 0, 2, -1, 0, 1,  //
                                               -1, -2, -1, 0,  0, 0, 1,  2, 1}));
  for (int step = 0; step < steps; ++step) {
    Tensor seen = around(state);
    if (dynamics.perception == neural_ca::Perception::Sobel) seen = matmul(seen, transpose(sobel) / 8);
    const Tensor hidden = relu(matmul(reshape(seen, {-1, weights[0].size(0)}), weights[0]) + weights[1]);
    const Tensor update = reshape(matmul(hidden, weights[2]) + weights[3], state.shape());
    const Tensor next = state + expandDims(select(fire, 0, step), -1) * update;
    state = dynamics.cellsDie ? next * logicalAnd(alive(state), alive(next)) : next;
  }
  return state;
}

}  // namespace kiln::test
