#include "engine/tensor/matmul.h"

#include <algorithm>

#include "engine/tensor/graph.h"
#include "engine/tensor/layout.h"
#include "engine/tensor/ops.h"

namespace kiln {
namespace {

Tensor transposed(const Tensor& x) { return swapAxes(x, -1, -2); }

/// Steps back over any transposes of the last two axes, which the kernel does for free. True if they are odd in number.
bool peelTransposes(Tensor& x) {
  bool odd = false;
  while (const auto* view = dynamic_cast<const View*>(x.node()->op.get())) {
    const Tensor source = x.node()->inputs[0];
    if (source.rank() != x.rank()) break;
    std::vector<View::Axis> swapped = View::identity(source.shape());
    std::swap(swapped[x.rank() - 1], swapped[x.rank() - 2]);
    if (view->axes() != swapped) break;
    x = source;
    odd = !odd;
  }
  return odd;
}

/// For matrices with equal leading axes.
Tensor product(Tensor left, Tensor right) {
  if (left.size(-1) == 0) {
    Shape shape = left.shape();
    shape.back() = right.size(-1);
    return zeros(shape);
  }
  const bool transposeLeft = peelTransposes(left);
  const bool transposeRight = peelTransposes(right);
  return makeOp<Matmul>({left, right}, transposeLeft, transposeRight);
}

}  // namespace

Matmul::Sizes Matmul::sizes(const Shape& left, const Shape& right) const {
  const size_t last = left.size() - 1;
  return {.batch = elementCount({left.begin(), left.end() - 2}),
          .rows = left[transposeLeft_ ? last : last - 1],
          .depth = left[transposeLeft_ ? last - 1 : last],
          .columns = right[transposeRight_ ? last - 1 : last]};
}

std::vector<TensorType> Matmul::infer(const std::vector<TensorType>& inputs) const {
  const Sizes size = sizes(inputs[0].shape, inputs[1].shape);
  Shape shape = inputs[0].shape;
  shape[shape.size() - 2] = size.rows;
  shape.back() = size.columns;
  return {{DType::F32, shape}};
}

Gradients Matmul::vjp(const Backward& pass) const {
  const Tensor left = transposeLeft_ ? transposed(pass.inputs[0]) : pass.inputs[0];
  const Tensor right = transposeRight_ ? transposed(pass.inputs[1]) : pass.inputs[1];
  const Tensor& g = pass.cotangents[0];
  return {transposeLeft_ ? product(right, transposed(g)) : product(g, transposed(right)),
          transposeRight_ ? product(transposed(g), left) : product(transposed(left), g)};
}

Tensor matmul(const Tensor& a, const Tensor& b) {
  if (a.rank() == 0 || b.rank() == 0) failOp("matmul", {a, b}, "a scalar is not a matrix");
  if (a.size(-1) != b.size(b.rank() == 1 ? -1 : -2)) failOp("matmul", {a, b}, "the inner sizes differ");
  if (a.rank() == 1) return squeeze(matmul(expandDims(a, 0), b), b.rank() == 1 ? -1 : -2);
  if (b.rank() == 1) return squeeze(matmul(a, expandDims(b, -1)), -1);
  const Tensor left = cast(a, DType::F32);
  const Tensor right = cast(b, DType::F32);

  Shape shape(std::max(a.rank(), b.rank()));
  for (int back = 3; back <= std::ssize(shape); ++back) {
    const int64_t first = back <= a.rank() ? a.size(-back) : 1;
    const int64_t second = back <= b.rank() ? b.size(-back) : 1;
    if (first != second && first != 1 && second != 1) failOp("matmul", {a, b}, "the batch axes do not broadcast");
    shape[shape.size() - back] = first == 1 ? second : first;
  }
  const auto batchOf = [&](int64_t rows, int64_t columns) {
    shape[shape.size() - 2] = rows;
    shape.back() = columns;
    return shape;
  };
  if (b.rank() == 2) {  // One tall product beats many small ones, and needs no copies of b.
    const int64_t rows = elementCount({a.shape().begin(), a.shape().end() - 1});
    return reshape(product(reshape(left, {rows, a.size(-1)}), right), batchOf(a.size(-2), b.size(-1)));
  }
  const Tensor lefts = broadcastTo(left, batchOf(a.size(-2), a.size(-1)));
  return product(lefts, broadcastTo(right, batchOf(b.size(-2), b.size(-1))));
}

}  // namespace kiln
