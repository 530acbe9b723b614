#pragma once

#include <array>

#include "engine/nn/gates.h"

namespace kiln {

/// Row k holds the coefficients of operation k.
inline constexpr auto operationCoefficients = [] {
  std::array<std::array<float, 4>, gateOperations> rows{};
  for (int k = 0; k < gateOperations; ++k) {
    const auto truth = [k](int a, int b) { return static_cast<float>(k >> (3 - 2 * a - b) & 1); };
    rows.at(k) = {truth(0, 0), truth(1, 0) - truth(0, 0), truth(0, 1) - truth(0, 0),
                  truth(1, 1) - truth(1, 0) - truth(0, 1) + truth(0, 0)};
  }
  return rows;
}();

/// (logits, hardness) to `blendedCoefficients`. As ordinary ops, this and its gradient are a dozen passes over the
/// logits, which cost more than the rollout of a small grid.
class BlendGates final : public Op {
 public:
  [[nodiscard]] std::string name() const override { return "blendedCoefficients"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;
  [[nodiscard]] Gradients vjp(const Backward& pass) const override;
};

/// (logits, the gradient at the coefficients) to the gradient at the logits.
class BlendGatesGradient final : public Op {
 public:
  [[nodiscard]] std::string name() const override { return "blendedCoefficientsGradient"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override {
    return {inputs[0]};
  }
};

}  // namespace kiln
