#pragma once

#include <string_view>

#include "engine/tensor/tensor.h"

namespace kiln {

/// The shape that all the tensors broadcast to. Throws, naming `op`, if there is none.
Shape broadcastShape(std::string_view op, const std::vector<Tensor>& tensors);

/// The same elements in the same order under another shape. It has no kernel: `compile` shares the buffer.
class Reshape final : public Op {
 public:
  explicit Reshape(Shape shape) : shape_(std::move(shape)) {}

  [[nodiscard]] std::string name() const override { return "reshape"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;
  [[nodiscard]] Gradients vjp(const Backward& pass) const override;

 private:
  Shape shape_;
};

/// A transpose, slice or broadcast. It has no kernel: `compile` folds it into the loads of an expression.
class View final : public Op {
 public:
  /// An axis of the result walks along axis `source` of the input; every input axis is the source of exactly one.
  /// A new axis has no source, and it and a stretched one have step 0.
  struct Axis {
    int64_t length;
    int source;
    int64_t start = 0;
    int64_t step = 1;
    bool operator==(const Axis&) const = default;
  };
  static constexpr int noSource = -1;

  explicit View(std::vector<Axis> axes) : axes_(std::move(axes)) {}
  /// The axes that leave a shape as it is.
  static std::vector<Axis> identity(const Shape& shape);

  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] Shape shape() const;
  [[nodiscard]] std::string name() const override { return "view"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;
  [[nodiscard]] Gradients vjp(const Backward& pass) const override;

 private:
  std::vector<Axis> axes_;
};

/// An op that works along one axis, counted from the front.
class AxisOp : public Op {
 public:
  explicit AxisOp(int axis) : axis_(axis) {}
  [[nodiscard]] int axis() const { return axis_; }

 private:
  int axis_;
};

class Concatenate final : public AxisOp {
 public:
  using AxisOp::AxisOp;

  [[nodiscard]] std::string name() const override { return "concatenate"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;
  [[nodiscard]] Gradients vjp(const Backward& pass) const override;
};

}  // namespace kiln
