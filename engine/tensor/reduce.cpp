#include "engine/tensor/reduce.h"

#include <algorithm>
#include <numeric>

#include "engine/base/numbers.h"
#include "engine/tensor/ops.h"

namespace kiln {
namespace {

using Kind = Reduce::Kind;

/// Sorted, and counted from the front.
std::vector<int> resolveAxes(std::string_view op, const Tensor& x, const Axes& axes) {
  std::vector<int> list(x.rank());
  std::iota(list.begin(), list.end(), 0);
  if (axes.list) list = *axes.list;
  for (int& axis : list) axis = resolveAxis(op, x, axis);
  std::ranges::sort(list);
  if (std::ranges::adjacent_find(list) != list.end()) failOp(op, {x}, "an axis is named twice");
  return list;
}

int64_t reducedCount(const Tensor& x, const std::vector<int>& axes) {
  int64_t count = 1;
  for (const int axis : axes) count *= x.size(axis);
  return count;
}

Tensor reduce(std::string_view op, Kind kind, const Tensor& x, const Axes& axes, bool keepDims) {
  const std::vector<int> reduced = resolveAxes(op, x, axes);
  Shape shape;
  std::vector<int> order;  // The kept axes, then the reduced ones.
  for (int axis = 0; axis < x.rank(); ++axis) {
    const bool kept = !std::ranges::binary_search(reduced, axis);
    if (kept) order.push_back(axis);
    if (kept || keepDims) shape.push_back(kept ? x.size(axis) : 1);
  }
  order.insert(order.end(), reduced.begin(), reduced.end());

  const int64_t count = reducedCount(x, reduced);
  if (count == 0 && kind != Kind::Sum) failOp(op, {x}, "an empty axis has no extreme");
  if (count == 0) return zeros(shape, x.dtype());
  if (count == 1) return kind == Kind::ArgMax || kind == Kind::ArgMin ? zeros(shape, DType::I32) : reshape(x, shape);

  const int run = countOf(reduced);
  const bool adjacent = reduced.back() - reduced.front() + 1 == run;
  const Tensor source = adjacent ? x : transpose(x, order);
  const int first = adjacent ? reduced.front() : x.rank() - run;
  return reshape(makeOp<Reduce>({source}, kind, first, run, Expression::copyOf(0, source.type())), shape);
}

/// x less its largest value, which leaves a softmax as it is and keeps it from overflowing.
Tensor shiftedToZero(std::string_view op, const Tensor& x, int axis) {
  const Tensor real = cast(x, DType::F32);
  return x.size(resolveAxis(op, x, axis)) == 0 ? real : real - stopGradient(max(real, axis, true));
}

}  // namespace

std::vector<TensorType> Reduce::infer(const std::vector<TensorType>& /*inputs*/) const {
  Shape shape = source_.shape;
  std::fill_n(shape.begin() + axis_, axes_, 1);
  return {{givesIndex() ? DType::I32 : source_.resultType(), shape}};
}

Gradients Reduce::vjp(const Backward& pass) const {
  const Tensor& x = pass.inputs[0];
  if (kind_ == Kind::Sum) return {broadcastTo(pass.cotangents[0], x.shape())};
  std::vector<int> axes(axes_);
  std::iota(axes.begin(), axes.end(), axis_);
  const Tensor chosen = equal(x, pass.outputs[0]);
  return {chosen * (pass.cotangents[0] / sum(chosen, axes, true))};
}

Tensor sum(const Tensor& x, const Axes& axes, bool keepDims) { return reduce("sum", Kind::Sum, x, axes, keepDims); }
Tensor max(const Tensor& x, const Axes& axes, bool keepDims) { return reduce("max", Kind::Max, x, axes, keepDims); }
Tensor min(const Tensor& x, const Axes& axes, bool keepDims) { return reduce("min", Kind::Min, x, axes, keepDims); }
Tensor argmax(const Tensor& x, const Axes& axes, bool keepDims) {
  return reduce("argmax", Kind::ArgMax, x, axes, keepDims);
}
Tensor argmin(const Tensor& x, const Axes& axes, bool keepDims) {
  return reduce("argmin", Kind::ArgMin, x, axes, keepDims);
}

Tensor mean(const Tensor& x, const Axes& axes, bool keepDims) {
  const int64_t count = reducedCount(x, resolveAxes("mean", x, axes));
  return sum(cast(x, DType::F32), axes, keepDims) / count;
}

Tensor variance(const Tensor& x, const Axes& axes, bool keepDims, int ddof) {
  const int64_t count = reducedCount(x, resolveAxes("variance", x, axes));
  return sum(square(x - mean(x, axes, true)), axes, keepDims) / std::max<int64_t>(count - ddof, 0);
}

Tensor softmax(const Tensor& x, int axis) {
  const Tensor weights = exp(shiftedToZero("softmax", x, axis));
  return weights / sum(weights, axis, true);
}

Tensor logSoftmax(const Tensor& x, int axis) {
  const Tensor shifted = shiftedToZero("logSoftmax", x, axis);
  return shifted - log(sum(exp(shifted), axis, true));
}

}  // namespace kiln
