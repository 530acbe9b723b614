#pragma once

#include <string_view>

#include "engine/tensor/tensor.h"

namespace kiln {

struct Node {
  enum class Kind : uint8_t { Operation, Constant, Input, Variable };

  Kind kind = Kind::Operation;
  std::shared_ptr<const Op> op;
  std::vector<Tensor> inputs;
  std::vector<TensorType> types;
  Array value;  ///< Of a constant, or the initial one of a variable.

  Node() = default;
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  /// Iterative, so that a long chain cannot overflow the stack.
  ~Node();
};

/// Every node that the roots depend on, each after its inputs.
std::vector<std::shared_ptr<Node>> topologicalOrder(const std::vector<Tensor>& roots);

/// Throws "op(f32[2, 3], f32[4]): reason".
[[noreturn]] void failOp(std::string_view op, const std::vector<Tensor>& inputs, std::string_view reason);

/// An axis of `x` counted from the front. Throws, naming `op`, if there is no such axis.
int resolveAxis(std::string_view op, const Tensor& x, int axis);

/// A dense array seen as [outer, length, inner] around a run of its axes.
struct AxisSplit {
  int64_t outer = 1;
  int64_t length = 1;
  int64_t inner = 1;

  AxisSplit(const Shape& shape, int axis, int axes = 1);
  /// The number of independent lines along the axis.
  [[nodiscard]] int64_t lines() const { return outer * inner; }
};

}  // namespace kiln
