#include "engine/tensor/graph.h"

#include <fmt/format.h>

#include <unordered_set>

#include "engine/base/error.h"
#include "engine/base/numbers.h"
#include "engine/base/text.h"
#include "engine/tensor/ops.h"

namespace kiln {
namespace {

std::shared_ptr<Node> makeLeaf(Node::Kind kind, const TensorType& type) {
  elementCount(type.shape);
  auto node = std::make_shared<Node>();
  node->kind = kind;
  node->types = {type};
  return node;
}

std::shared_ptr<Node> makeLeaf(Node::Kind kind, Array value) {
  auto node = makeLeaf(kind, value.type());
  node->value = std::move(value);
  return node;
}

}  // namespace

Node::~Node() {
  std::vector<Tensor> pending = std::move(inputs);
  while (!pending.empty()) {
    const std::shared_ptr<Node> node = std::move(pending.back().node_);
    pending.pop_back();
    if (node.use_count() != 1) continue;
    for (Tensor& input : node->inputs) pending.push_back(std::move(input));
    node->inputs.clear();
  }
}

Tensor Tensor::literal(double value, DType dtype) { return full({}, value, dtype); }
const TensorType& Tensor::type() const { return node_->types[index_]; }
int64_t Tensor::size(int axis) const { return shape()[resolveAxis("size", *this, axis)]; }

Tensor constant(Array value) { return {makeLeaf(Node::Kind::Constant, std::move(value)), 0}; }
Input::Input(Shape shape, DType dtype) : Tensor(makeLeaf(Node::Kind::Input, TensorType{dtype, std::move(shape)}), 0) {}
Variable::Variable(Array initial) : Tensor(makeLeaf(Node::Kind::Variable, std::move(initial)), 0) {}

Gradients Op::vjp(const Backward& pass) const { failOp(name(), pass.inputs, "has no gradient"); }

std::vector<Tensor> applyOp(std::shared_ptr<const Op> op, std::vector<Tensor> inputs) {
  std::vector<TensorType> types;
  types.reserve(inputs.size());
  for (const Tensor& input : inputs) types.push_back(input.type());
  auto node = std::make_shared<Node>();
  try {
    node->types = op->infer(types);
    for (const TensorType& type : node->types) elementCount(type.shape);
    if (node->types.empty()) throw Error("has no output");
  } catch (const Error& error) {
    failOp(op->name(), inputs, error.what());
  }
  node->op = std::move(op);
  node->inputs = std::move(inputs);
  std::vector<Tensor> outputs;
  outputs.reserve(node->types.size());
  for (int index = 0; index < countOf(node->types); ++index) outputs.emplace_back(node, index);
  return outputs;
}

std::vector<std::shared_ptr<Node>> topologicalOrder(const std::vector<Tensor>& roots) {
  std::vector<std::shared_ptr<Node>> order;
  std::unordered_set<const Node*> seen;
  std::vector<std::pair<std::shared_ptr<Node>, size_t>> path;  // A node and its next input.
  const auto enter = [&](const Tensor& tensor) {
    if (seen.insert(tensor.node().get()).second) path.emplace_back(tensor.node(), 0);
  };
  for (const Tensor& root : roots) {
    enter(root);
    while (!path.empty()) {
      auto& [node, next] = path.back();
      if (next < node->inputs.size()) {
        enter(node->inputs[next++]);
      } else {
        order.push_back(std::move(node));
        path.pop_back();
      }
    }
  }
  return order;
}

void failOp(std::string_view op, const std::vector<Tensor>& inputs, std::string_view reason) {
  std::vector<std::string> types;
  types.reserve(inputs.size());
  for (const Tensor& input : inputs) types.push_back(toString(input.type()));
  throw Error(fmt::format("{}({}): {}", op, joined(types, ", "), reason));
}

int resolveAxis(std::string_view op, const Tensor& x, int axis) {
  if (axis < -x.rank() || axis >= x.rank()) failOp(op, {x}, fmt::format("there is no axis {}", axis));
  return axis < 0 ? axis + x.rank() : axis;
}

AxisSplit::AxisSplit(const Shape& shape, int axis, int axes) {
  for (int i = 0; i < countOf(shape); ++i) (i < axis ? outer : i < axis + axes ? length : inner) *= shape[i];
}

}  // namespace kiln
