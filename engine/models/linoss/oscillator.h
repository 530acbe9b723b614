#pragma once

#include "engine/tensor/tensor.h"

namespace kiln::linoss {

/// (retention, stiffness, force) to the positions of independent oscillators that start at rest:
///
///     v[n] = retention v[n - 1] - stiffness y[n - 1] + force[n]        y[n] = y[n - 1] + v[n]
///
/// The force and the positions are [steps, lanes], and the other two [lanes]. Every LinOSS layer has this form, with v
/// its velocity times its time step. Each lane is a scalar filter, so the gradient is the same op run backward.
class Oscillate final : public Op {
 public:
  explicit Oscillate(bool backward) : backward_(backward) {}

  [[nodiscard]] bool backward() const { return backward_; }
  [[nodiscard]] std::string name() const override { return "oscillate"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;
  [[nodiscard]] Gradients vjp(const Backward& pass) const override;

 private:
  bool backward_;
};

/// (positions, the gradient at the force) to the gradients at the retention and the stiffness, [2, lanes].
class OscillateGradient final : public Op {
 public:
  [[nodiscard]] std::string name() const override { return "oscillateGradient"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override {
    return {{DType::F32, {2, inputs[0].shape[1]}}};
  }
};

/// Time is the force's first axis, and the retention and stiffness broadcast over the others.
Tensor oscillate(const Tensor& retention, const Tensor& stiffness, const Tensor& force);

}  // namespace kiln::linoss
