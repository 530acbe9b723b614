#pragma once

#include "engine/tensor/expression.h"
#include "engine/tensor/tensor.h"

namespace kiln {

/// All elementwise work. In a graph it holds one function of its inputs; `compile` fuses many into one, along with
/// the views between them.
class Elementwise final : public Op {
 public:
  explicit Elementwise(Expression expression) : expression_(std::move(expression)) {}

  [[nodiscard]] const Expression& expression() const { return expression_; }
  [[nodiscard]] std::string name() const override { return "elementwise"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;
  [[nodiscard]] Gradients vjp(const Backward& pass) const override;

 private:
  Expression expression_;
};

}  // namespace kiln
