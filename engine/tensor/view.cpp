#include <fmt/format.h>

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/numbers.h"
#include "engine/tensor/graph.h"
#include "engine/tensor/layout.h"
#include "engine/tensor/ops.h"

namespace kiln {
namespace {

Tensor view(const Tensor& x, std::vector<View::Axis> axes) {
  return axes == View::identity(x.shape()) ? x : makeOp<View>({x}, std::move(axes));
}

/// Undoes a slice of an axis that was `length` long, with zeros where the slice skipped.
Tensor unslice(Tensor x, int axis, View::Axis sliced, int64_t length) {
  if (sliced.step < 0) {
    x = flip(x, axis);
    sliced.start += (sliced.length - 1) * sliced.step;
    sliced.step = -sliced.step;
  }
  if (sliced.step > 1 && sliced.length > 1) {
    Shape spread = x.shape();
    spread[axis] *= sliced.step;
    x = reshape(pad(expandDims(x, axis + 1), axis + 1, 0, sliced.step - 1), spread);
    x = slice(x, axis, 0, (sliced.length - 1) * sliced.step + 1);
  }
  return pad(x, axis, sliced.start, length - sliced.start - x.size(axis));
}

}  // namespace

std::vector<TensorType> Reshape::infer(const std::vector<TensorType>& inputs) const {
  if (elementCount(shape_) != inputs[0].size()) throw Error("cannot become " + toString(shape_));
  return {{inputs[0].dtype, shape_}};
}

Gradients Reshape::vjp(const Backward& pass) const { return {reshape(pass.cotangents[0], pass.inputs[0].shape())}; }

std::vector<View::Axis> View::identity(const Shape& shape) {
  std::vector<Axis> axes;
  axes.reserve(shape.size());
  for (int axis = 0; axis < countOf(shape); ++axis) axes.push_back({shape[axis], axis});
  return axes;
}

Shape View::shape() const {
  Shape shape;
  for (const Axis& axis : axes_) shape.push_back(axis.length);
  return shape;
}

std::vector<TensorType> View::infer(const std::vector<TensorType>& inputs) const {
  return {{inputs[0].dtype, shape()}};
}

Gradients View::vjp(const Backward& pass) const {
  const Shape& original = pass.inputs[0].shape();
  if (pass.outputs[0].size() == 0) return {std::nullopt};
  std::vector<int> repeated;
  for (int i = 0; i < countOf(axes_); ++i) {
    if (axes_[i].step == 0) repeated.push_back(i);
  }
  Tensor g = sum(pass.cotangents[0], repeated, true);
  // New axes, now of length 1, move to the front, where the reshape drops them.
  std::vector<int> order(axes_.size());
  int front = 0;
  const int added = countOf(axes_) - countOf(original);
  for (int i = 0; i < countOf(axes_); ++i) {
    const Axis& axis = axes_[i];
    order[axis.source == noSource ? front++ : added + axis.source] = i;
    if (axis.step != 0) g = unslice(g, i, axis, original[axis.source]);
  }
  return {reshape(transpose(g, order), original)};
}

Shape broadcastShape(std::string_view op, const std::vector<Tensor>& tensors) {
  Shape shape;
  for (const Tensor& tensor : tensors) {
    if (tensor.rank() > countOf(shape)) shape.insert(shape.begin(), tensor.rank() - countOf(shape), 1);
    for (int back = 1; back <= tensor.rank(); ++back) {
      int64_t& size = shape[shape.size() - back];
      const int64_t own = tensor.size(-back);
      if (size != 1 && own != 1 && own != size) failOp(op, tensors, "the shapes do not broadcast");
      if (size == 1) size = own;
    }
  }
  return shape;
}

Tensor reshape(const Tensor& x, Shape shape) {
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    const std::string asked = toString(shape);
    *open = 1;
    const int64_t known = std::ranges::min(shape) <= 0 ? 0 : elementCount(shape);
    if (known == 0 || x.size() % known != 0) failOp("reshape", {x}, "cannot become " + asked);
    *open = x.size() / known;
  }
  return shape == x.shape() ? x : makeOp<Reshape>({x}, std::move(shape));
}

Tensor expandDims(const Tensor& x, int axis) {
  if (axis < -x.rank() - 1 || axis > x.rank()) failOp("expandDims", {x}, fmt::format("there is no axis {}", axis));
  Shape shape = x.shape();
  shape.insert(shape.begin() + (axis < 0 ? axis + x.rank() + 1 : axis), 1);
  return reshape(x, shape);
}

Tensor squeeze(const Tensor& x, int axis) {
  axis = resolveAxis("squeeze", x, axis);
  if (x.size(axis) != 1) failOp("squeeze", {x}, fmt::format("axis {} is not of length 1", axis));
  Shape shape = x.shape();
  shape.erase(shape.begin() + axis);
  return reshape(x, shape);
}

Tensor broadcastTo(const Tensor& x, const Shape& shape) {
  const int added = countOf(shape) - x.rank();
  if (added < 0) failOp("broadcastTo", {x}, "cannot become " + toString(shape));
  std::vector<View::Axis> axes;
  for (int i = 0; i < countOf(shape); ++i) {
    if (i < added) {
      axes.push_back({shape[i], View::noSource, 0, 0});
      continue;
    }
    const int64_t own = x.size(i - added);
    if (own != shape[i] && own != 1) failOp("broadcastTo", {x}, "cannot become " + toString(shape));
    axes.push_back({shape[i], i - added, 0, own == shape[i] ? 1 : 0});
  }
  return view(x, axes);
}

Tensor transpose(const Tensor& x, const Axes& order) {
  const std::vector<View::Axis> own = View::identity(x.shape());
  if (!order.list) return view(x, {own.rbegin(), own.rend()});
  std::vector<View::Axis> axes;
  for (const int axis : *order.list) axes.push_back(own[resolveAxis("transpose", x, axis)]);
  if (!std::ranges::is_permutation(axes, own)) failOp("transpose", {x}, "the order must name every axis once");
  return view(x, axes);
}

Tensor swapAxes(const Tensor& x, int first, int second) {
  std::vector<View::Axis> axes = View::identity(x.shape());
  std::swap(axes[resolveAxis("swapAxes", x, first)], axes[resolveAxis("swapAxes", x, second)]);
  return view(x, axes);
}

Tensor slice(const Tensor& x, int axis, std::optional<int64_t> start, std::optional<int64_t> stop, int64_t step) {
  axis = resolveAxis("slice", x, axis);
  if (step == 0) failOp("slice", {x}, "the step must not be 0");
  const int64_t length = x.size(axis);
  const int64_t low = step > 0 ? 0 : -1;
  const int64_t high = low + length;
  const auto bound = [&](std::optional<int64_t> given, int64_t omitted) {
    return given ? std::clamp(*given < 0 ? *given + length : *given, low, high) : omitted;
  };
  const int64_t first = bound(start, step > 0 ? low : high);
  const int64_t last = bound(stop, step > 0 ? high : low);
  const int64_t distance = step > 0 ? last - first : first - last;
  const int64_t count = distance <= 0 ? 0 : 1 + (distance - 1) / std::abs(step);
  std::vector<View::Axis> axes = View::identity(x.shape());
  axes[axis] = {count, axis, count == 0 ? 0 : first, count <= 1 ? 1 : step};
  return view(x, axes);
}

Tensor select(const Tensor& x, int axis, int64_t index) {
  const int64_t length = x.size(resolveAxis("select", x, axis));
  if (index < -length || index >= length) failOp("select", {x}, fmt::format("axis {} has no index {}", axis, index));
  if (index < 0) index += length;
  return squeeze(slice(x, axis, index, index + 1), axis);
}

Tensor flip(const Tensor& x, int axis) {
  return slice(x, resolveAxis("flip", x, axis), std::nullopt, std::nullopt, -1);
}

}  // namespace kiln
