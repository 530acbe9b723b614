#include <fmt/format.h>

#include <algorithm>

#include "engine/base/error.h"
#include "engine/tensor/graph.h"
#include "engine/tensor/layout.h"
#include "engine/tensor/ops.h"

namespace kiln {

std::vector<TensorType> Concatenate::infer(const std::vector<TensorType>& inputs) const {
  TensorType joined = inputs[0];
  int64_t length = 0;
  for (const TensorType& part : inputs) {
    if (part.shape.size() == joined.shape.size()) joined.shape[axis()] = part.shape[axis()];
    if (part != joined) throw Error(fmt::format("the shapes differ outside axis {}", axis()));
    length += part.shape[axis()];
  }
  joined.shape[axis()] = length;
  return {joined};
}

Gradients Concatenate::vjp(const Backward& pass) const {
  Gradients gradients;
  int64_t start = 0;
  for (const Tensor& part : pass.inputs) {
    gradients.emplace_back(slice(pass.cotangents[0], axis(), start, start + part.size(axis())));
    start += part.size(axis());
  }
  return gradients;
}

Tensor concatenate(const std::vector<Tensor>& parts, int axis) {
  if (parts.empty()) failOp("concatenate", parts, "needs at least one tensor");
  axis = resolveAxis("concatenate", parts[0], axis);
  if (parts.size() == 1) return parts[0];
  const bool anyFloat = std::ranges::any_of(parts, [](const Tensor& part) { return part.dtype() == DType::F32; });
  std::vector<Tensor> inputs = parts;
  for (Tensor& input : inputs) input = cast(input, anyFloat ? DType::F32 : DType::I32);
  return makeOp<Concatenate>(std::move(inputs), axis);
}

Tensor stack(const std::vector<Tensor>& parts, int axis) {
  std::vector<Tensor> expanded;
  for (const Tensor& part : parts) {
    if (part.shape() != parts[0].shape()) failOp("stack", parts, "the shapes differ");
    expanded.push_back(expandDims(part, axis));
  }
  return concatenate(expanded, axis);
}

Tensor pad(const Tensor& x, int axis, int64_t before, int64_t after, double value) {
  axis = resolveAxis("pad", x, axis);
  if (before < 0 || after < 0) failOp("pad", {x}, "the widths must not be negative");
  const auto border = [&](int64_t width) {
    Shape shape = x.shape();
    shape[axis] = width;
    return full(shape, value, x.dtype());
  };
  std::vector<Tensor> parts;
  if (before > 0) parts.push_back(border(before));
  parts.push_back(x);
  if (after > 0) parts.push_back(border(after));
  return concatenate(parts, axis);
}

Tensor roll(const Tensor& x, int64_t shift, int axis) {
  const int64_t length = x.size(resolveAxis("roll", x, axis));
  if (length == 0 || shift % length == 0) return x;
  return concatenate({slice(x, axis, -(shift % length)), slice(x, axis, 0, -(shift % length))}, axis);
}

}  // namespace kiln
