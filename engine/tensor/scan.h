#pragma once

#include "engine/tensor/layout.h"

namespace kiln {

/// An inclusive prefix scan along an axis.
class Scan final : public AxisOp {
 public:
  enum class Kind : uint8_t {
    Sum,
    Product,
    Affine,  ///< Takes (factor, term): y[i] = factor[i] * y[i - 1] + term[i].
  };

  Scan(Kind kind, int axis) : AxisOp(axis), kind_(kind) {}

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] std::string name() const override { return "scan"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override {
    return {inputs[0]};
  }
  [[nodiscard]] Gradients vjp(const Backward& pass) const override;

 private:
  Kind kind_;
};

}  // namespace kiln
