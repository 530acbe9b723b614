#pragma once

#include <string>
#include <vector>

#include "engine/tensor/ops.h"

namespace kiln {

/// Turns gradients into updates of its parameters and of its own state. The rate is a tensor, so that it can be
/// a number, an Input or a schedule.
class Optimizer {
 public:
  struct Named {
    std::string name;
    Variable variable;
  };

  explicit Optimizer(std::vector<Variable> parameters);
  virtual ~Optimizer() = default;

  /// The gradient of a loss for each parameter.
  [[nodiscard]] std::vector<Tensor> gradients(const Tensor& loss) const;
  [[nodiscard]] std::vector<Update> apply(const std::vector<Tensor>& gradients, const Tensor& rate) const;
  [[nodiscard]] std::vector<Update> minimise(const Tensor& loss, const Tensor& rate) const {
    return apply(gradients(loss), rate);
  }

  /// How many steps have been taken, as a scalar integer.
  [[nodiscard]] const Variable& stepCount() const { return state_.front().variable; }
  /// All that a checkpoint needs beside the parameters.
  [[nodiscard]] const std::vector<Named>& state() const { return state_; }

 protected:
  /// Adds zeros in the shape of each parameter to the state, and returns them.
  std::vector<Variable> addMoments(const std::string& name);

 private:
  /// Appends the updates of parameter number `index`.
  virtual void step(size_t index, const Variable& parameter, const Tensor& gradient, const Tensor& rate,
                    std::vector<Update>& updates) const = 0;

  std::vector<Variable> parameters_;
  std::vector<Named> state_;
};

/// velocity = momentum * velocity + gradient; parameter -= rate * velocity
class Sgd final : public Optimizer {
 public:
  explicit Sgd(std::vector<Variable> parameters, double momentum = 0);

 private:
  void step(size_t index, const Variable& parameter, const Tensor& gradient, const Tensor& rate,
            std::vector<Update>& updates) const override;

  double momentum_;
  std::vector<Variable> velocities_;
};

struct AdamOptions {
  double beta1 = 0.9;
  double beta2 = 0.999;
  double epsilon = 1e-8;
};

/// Adam with weight decay that is decoupled from the gradient and scaled by the rate.
class AdamW : public Optimizer {
 public:
  explicit AdamW(std::vector<Variable> parameters, Tensor weightDecay = 0.01, const AdamOptions& options = {});

 private:
  void step(size_t index, const Variable& parameter, const Tensor& gradient, const Tensor& rate,
            std::vector<Update>& updates) const override;

  Tensor weightDecay_;
  AdamOptions options_;
  std::vector<Variable> means_;
  std::vector<Variable> squares_;
};

class Adam final : public AdamW {
 public:
  explicit Adam(std::vector<Variable> parameters, const AdamOptions& options = {})
      : AdamW(std::move(parameters), 0.0, options) {}
};

/// The L2 norm of all the tensors together.
Tensor globalNorm(const std::vector<Tensor>& tensors);
/// Limits each element to ±limit.
std::vector<Tensor> clipByValue(std::vector<Tensor> gradients, const Tensor& limit);
/// Scales all gradients down together, if their global norm is above the limit.
std::vector<Tensor> clipByNorm(std::vector<Tensor> gradients, const Tensor& limit);

}  // namespace kiln
