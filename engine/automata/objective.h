#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/automata/goal.h"

namespace kiln::automata {

/// A model's differentiable steps: from a start, [channels, batch, height, width], to every state, the start included.
/// The fire masks are [steps, batch, height, width], and absent when all cells update.
using Unroll = std::function<Tensor(const Tensor& start, int steps, const std::optional<Tensor>& fire)>;

/// One iteration's batch, drawn on the device, and the loss of the rollout on it.
struct Objective {
  Tensor states;
  Tensor loss;                  ///< Summed over the scored steps.
  Tensor lastLoss;              ///< Of the last step alone.
  std::vector<Update> updates;  ///< Of the pool.
};

struct Batch {
  int size;
  uint32_t seed;
  Tensor iteration;
  std::optional<Variable> pool{};
};

/// End states to start from again, [channels, pool, height, width]; nothing if the goal's settings have no pool.
std::optional<Variable> makePool(const Goal& goal, const Automaton& automaton, uint32_t seed);

/// The automaton gives only the channels and the first states.
Objective makeObjective(const Goal& goal, const Automaton& automaton, const Unroll& unroll, const Batch& batch);

}  // namespace kiln::automata
