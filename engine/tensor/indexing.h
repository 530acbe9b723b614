#pragma once

#include "engine/tensor/layout.h"

namespace kiln {

/// (x, indices) to x with the axis replaced by the entries at the indices, which are a vector.
class Gather final : public AxisOp {
 public:
  using AxisOp::AxisOp;

  [[nodiscard]] std::string name() const override { return "gather"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;
  [[nodiscard]] Gradients vjp(const Backward& pass) const override;
};

/// The transpose of Gather: (updates, indices) to sums along an axis of the given length.
class ScatterAdd final : public AxisOp {
 public:
  ScatterAdd(int axis, int64_t length) : AxisOp(axis), length_(length) {}

  [[nodiscard]] std::string name() const override { return "scatterAdd"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;
  [[nodiscard]] Gradients vjp(const Backward& pass) const override;

 private:
  int64_t length_;
};

/// What a run throws when it meets a bad index.
std::string indexFault(const Op& op, int64_t length);

}  // namespace kiln
