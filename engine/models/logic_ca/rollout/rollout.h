#pragma once

#include <memory>

#include "engine/models/logic_ca/model/wiring.h"

namespace kiln::logic_ca {

/// What a rollout and its gradient both know.
struct RolloutShape {
  std::shared_ptr<const Wiring> wiring;
  Grid grid;
  int steps;
  bool asynchronous;

  /// [steps + 1, channels, batch, height, width]
  [[nodiscard]] TensorType states() const;
};

/// (coefficients, start[, fire]) to every state, the start included.
class Rollout final : public Op {
 public:
  explicit Rollout(RolloutShape shape) : shape_(std::move(shape)) {}

  [[nodiscard]] const RolloutShape& shape() const { return shape_; }
  [[nodiscard]] std::string name() const override { return "rollout"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;
  [[nodiscard]] Gradients vjp(const Backward& pass) const override;

 private:
  RolloutShape shape_;
};

/// (coefficients, states, the loss's direct gradient at each state[, fire]) to the gradient of the coefficients and
/// the full gradient at each state. It recomputes each step's activations from that step's grid.
class RolloutGradient final : public Op {
 public:
  /// How the cells' shares of the coefficients' gradient are added up. Magnitudes show how much of it cancels.
  enum class Sum : uint8_t { Signed, Magnitudes };

  RolloutGradient(RolloutShape shape, Sum sum) : shape_(std::move(shape)), sum_(sum) {}

  [[nodiscard]] const RolloutShape& shape() const { return shape_; }
  [[nodiscard]] bool sumsMagnitudes() const { return sum_ == Sum::Magnitudes; }
  [[nodiscard]] std::string name() const override { return "rolloutGradient"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override {
    return {inputs[0], inputs[1]};
  }

 private:
  RolloutShape shape_;
  Sum sum_;
};

/// Runs the soft automaton.
/// - coefficients: [gates, 4], as in engine/nn/gates.h
/// - start: [channels, batch, height, width]
/// - fire: [steps, batch, height, width], not 0 where a cell updates; absent when all do
Tensor rollout(const std::shared_ptr<const Wiring>& wiring, Boundary boundary, int steps, const Tensor& coefficients,
               const Tensor& start, const std::optional<Tensor>& fire = std::nullopt);

struct RolloutGradients {
  Tensor coefficients;
  Tensor states;
};

/// For `states` that came from `rollout`.
RolloutGradients rolloutGradients(const Tensor& states, const Tensor& cotangent, RolloutGradient::Sum sum);

}  // namespace kiln::logic_ca
