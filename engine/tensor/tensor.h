#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/tensor/array.h"

namespace kiln {

class Op;
struct Node;

/// One result of a node in a graph of operations. It holds no values: a Device computes those.
/// Copies are cheap and refer to the same node.
class Tensor {
 public:
  /// A number stands for a scalar tensor, so `x + 1` works.
  template <std::floating_point Real>
  Tensor(Real value) : Tensor(literal(static_cast<double>(value), DType::F32)) {}
  template <std::integral Integer>
  Tensor(Integer value) : Tensor(literal(static_cast<double>(value), DType::I32)) {}
  Tensor(std::shared_ptr<Node> node, int index) : node_(std::move(node)), index_(index) {}

  [[nodiscard]] const TensorType& type() const;
  [[nodiscard]] DType dtype() const { return type().dtype; }
  [[nodiscard]] const Shape& shape() const { return type().shape; }
  [[nodiscard]] int rank() const { return static_cast<int>(shape().size()); }
  [[nodiscard]] int64_t size() const { return type().size(); }
  /// The length of an axis; negative axes count from the end.
  [[nodiscard]] int64_t size(int axis) const;

  [[nodiscard]] const std::shared_ptr<Node>& node() const { return node_; }
  [[nodiscard]] int index() const { return index_; }

 private:
  friend struct Node;
  static Tensor literal(double value, DType dtype);

  std::shared_ptr<Node> node_;
  int index_;
};

/// A leaf whose value never changes.
Tensor constant(Array value);

/// A leaf that the caller fills in before each run of a Program.
class Input : public Tensor {
 public:
  explicit Input(Shape shape, DType dtype = DType::F32);
};

/// A leaf that keeps its value on a Device from run to run: a parameter, a moment or a counter.
class Variable : public Tensor {
 public:
  explicit Variable(Array initial);
};

/// The value that a variable takes when a run ends. Within the run, all reads see the old one.
struct Update {
  Variable variable;
  Tensor value;
};

/// One entry for each input of an op; empty where no gradient flows.
using Gradients = std::vector<std::optional<Tensor>>;

/// What `Op::vjp` differentiates.
struct Backward {
  const std::vector<Tensor>& inputs;
  const std::vector<Tensor>& outputs;
  const std::vector<Tensor>& cotangents;  ///< The gradient with respect to each output.
};

/// An immutable operation. Back ends find its kernel by its C++ type.
class Op {
 public:
  virtual ~Op() = default;
  [[nodiscard]] virtual std::string name() const = 0;
  /// The types of the outputs. Throws Error if the inputs do not suit; `applyOp` adds the name and the shapes.
  [[nodiscard]] virtual std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const = 0;
  /// The gradients of the inputs, as more graph. By default it throws: the op is not differentiable.
  [[nodiscard]] virtual Gradients vjp(const Backward& pass) const;
};

/// Adds a node to the graph and returns its outputs.
std::vector<Tensor> applyOp(std::shared_ptr<const Op> op, std::vector<Tensor> inputs);

/// Adds a node with a single output.
template <std::derived_from<Op> SomeOp, class... Arguments>
Tensor makeOp(std::vector<Tensor> inputs, Arguments&&... arguments) {
  return applyOp(std::make_shared<const SomeOp>(std::forward<Arguments>(arguments)...), std::move(inputs)).front();
}

/// The gradient of a scalar with respect to each of `wrt`; zeros where it does not depend on one.
std::vector<Tensor> grad(const Tensor& loss, const std::vector<Tensor>& wrt);
Tensor grad(const Tensor& loss, const Tensor& wrt);

}  // namespace kiln
