#pragma once

#include "engine/tensor/expression.h"
#include "engine/tensor/graph.h"

namespace kiln {

/// Reduces a run of adjacent axes of an expression's values, leaving each with length 1.
/// In a graph the expression just reads the input; `compile` fuses the work before it.
class Reduce final : public Op {
 public:
  enum class Kind : uint8_t { Sum, Max, Min, ArgMax, ArgMin };

  Reduce(Kind kind, int axis, int axes, Expression source)
      : kind_(kind), axis_(axis), axes_(axes), source_(std::move(source)) {}

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool givesIndex() const { return kind_ == Kind::ArgMax || kind_ == Kind::ArgMin; }
  [[nodiscard]] const Expression& source() const { return source_; }
  [[nodiscard]] AxisSplit split() const { return {source_.shape, axis_, axes_}; }
  [[nodiscard]] Reduce over(Expression source) const { return {kind_, axis_, axes_, std::move(source)}; }

  [[nodiscard]] std::string name() const override { return "reduce"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;
  [[nodiscard]] Gradients vjp(const Backward& pass) const override;

 private:
  Kind kind_;
  int axis_;
  int axes_;
  Expression source_;
};

}  // namespace kiln
