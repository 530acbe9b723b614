#pragma once

#include <memory>

#include "engine/models/logic_ca/model/settings.h"

namespace kiln::logic_ca {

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

/// End states to start from again, [channels, pool, height, width]; nothing if the settings have no pool.
std::optional<Variable> makePool(const Settings& settings, uint32_t seed);

/// `target` is from `makeTarget`; a Life task has no use for it.
Objective makeObjective(const Settings& settings, const Array& target, const std::shared_ptr<const Wiring>& wiring,
                        const Tensor& coefficients, const Batch& batch);

}  // namespace kiln::logic_ca
