#pragma once

#include "engine/tensor/layout.h"

namespace kiln {

/// The discrete Fourier transform of complex pairs along one axis. The inverse divides by the length.
class Fft final : public AxisOp {
 public:
  Fft(int axis, bool inverse) : AxisOp(axis), inverse_(inverse) {}

  [[nodiscard]] bool inverse() const { return inverse_; }
  [[nodiscard]] std::string name() const override { return inverse_ ? "ifft" : "fft"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override {
    return {inputs[0]};
  }
  [[nodiscard]] Gradients vjp(const Backward& pass) const override;

 private:
  bool inverse_;
};

/// An upper estimate of what a plan for one line takes on the host, beside the data.
double fftPlanBytes(int64_t length);

}  // namespace kiln
