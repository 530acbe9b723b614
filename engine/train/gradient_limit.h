#pragma once

#include "engine/nn/optimizers.h"
#include "engine/train/settings.h"

namespace kiln {

/// Normalises or clips gradients, as the settings say. `norm` is their global norm. If that overflows, normalising
/// gives zeros: through a long rollout of nearly hard gates, a gradient can double at every layer.
inline std::vector<Tensor> limitGradients(std::vector<Tensor> gradients, const Tensor& norm,
                                          const TrainSettings& settings) {
  if (!settings.normaliseGradient) return clipByValue(std::move(gradients), settings.clip);
  for (Tensor& gradient : gradients) gradient = where(isFinite(norm), gradient / maximum(norm, 1e-30), 0);
  return gradients;
}

}  // namespace kiln
