#include "engine/tensor/indexing.h"

#include <fmt/format.h>

#include "engine/tensor/graph.h"
#include "engine/tensor/ops.h"

namespace kiln {
namespace {

Shape resized(Shape shape, int axis, int64_t length) {
  shape[axis] = length;
  return shape;
}

/// Checks the arguments, and gives the shape of x with its axis replaced by the axes of the indices.
Shape gatheredShape(std::string_view op, const Tensor& x, const Tensor& indices, int axis) {
  if (indices.dtype() != DType::I32) failOp(op, {x, indices}, "indices must be integers");
  if (x.size(axis) == 0 && indices.size() > 0) failOp(op, {x, indices}, "cannot index an empty axis");
  Shape shape = x.shape();
  shape.insert(shape.erase(shape.begin() + axis), indices.shape().begin(), indices.shape().end());
  return shape;
}

}  // namespace

std::string indexFault(const Op& op, int64_t length) {
  return fmt::format("{}: an index is out of range for an axis of length {}", op.name(), length);
}

std::vector<TensorType> Gather::infer(const std::vector<TensorType>& inputs) const {
  return {{inputs[0].dtype, resized(inputs[0].shape, axis(), inputs[1].size())}};
}

Gradients Gather::vjp(const Backward& pass) const {
  return {scatterAdd(zeros(pass.inputs[0].shape()), pass.inputs[1], pass.cotangents[0], axis()), std::nullopt};
}

std::vector<TensorType> ScatterAdd::infer(const std::vector<TensorType>& inputs) const {
  return {{inputs[0].dtype, resized(inputs[0].shape, axis(), length_)}};
}

Gradients ScatterAdd::vjp(const Backward& pass) const {
  return {gather(pass.cotangents[0], pass.inputs[1], axis()), std::nullopt};
}

Tensor gather(const Tensor& x, const Tensor& indices, int axis) {
  axis = resolveAxis("gather", x, axis);
  const Shape shape = gatheredShape("gather", x, indices, axis);
  return reshape(makeOp<Gather>({x, reshape(indices, {indices.size()})}, axis), shape);
}

Tensor gatherAlongAxis(const Tensor& x, const Tensor& indices, int axis) {
  constexpr std::string_view op = "gatherAlongAxis";
  axis = resolveAxis(op, x, axis);
  gatheredShape(op, x, indices, axis);
  if (indices.rank() != x.rank()) failOp(op, {x, indices}, "the ranks differ");
  for (int other = 0; other < x.rank(); ++other) {
    if (other != axis && x.size(other) != indices.size(other) && x.size(other) != 1 && indices.size(other) != 1) {
      failOp(op, {x, indices}, "the shapes do not broadcast");
    }
  }
  const int64_t length = x.size(axis);
  const Tensor lineStarts = slice(reshape(arange(x.size()), x.shape()), axis, 0, 1);
  const Tensor flat = lineStarts + where(indices < 0, indices + length, indices) * denseStrides(x.shape())[axis];
  // A bad index must stay bad once flattened, rather than land in another line.
  const Tensor valid = logicalAnd(indices >= -length, indices < length);
  return gather(reshape(x, {x.size()}), where(valid, flat, x.size()));
}

Tensor scatterAdd(const Tensor& base, const Tensor& indices, const Tensor& updates, int axis) {
  axis = resolveAxis("scatterAdd", base, axis);
  const Shape shape = gatheredShape("scatterAdd", base, indices, axis);
  if (updates.shape() != shape && updates.rank() != 0) {
    failOp("scatterAdd", {base, indices, updates}, "the updates must be a scalar or have the shape " + toString(shape));
  }
  if (indices.size() == 0) return base + zeros({}, updates.dtype());
  const Tensor lines = reshape(broadcastTo(updates, shape), resized(base.shape(), axis, indices.size()));
  return base + makeOp<ScatterAdd>({lines, reshape(indices, {indices.size()})}, axis, base.size(axis));
}

}  // namespace kiln
