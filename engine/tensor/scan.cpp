#include "engine/tensor/scan.h"

#include "engine/tensor/graph.h"
#include "engine/tensor/ops.h"

namespace kiln {
namespace {

/// x[i - 1], with `first` at the front.
Tensor delayed(const Tensor& x, int axis, double first) { return pad(slice(x, axis, 0, -1), axis, 1, 0, first); }

}  // namespace

Gradients Scan::vjp(const Backward& pass) const {
  if (pass.inputs[0].size() == 0) return Gradients(pass.inputs.size());
  const Tensor backwards = flip(pass.cotangents[0], axis());
  if (kind_ == Kind::Sum) return {flip(cumsum(backwards, axis()), axis())};

  // The full gradient at y[i] is g[i] + factor[i + 1] * (that at y[i + 1]). Nothing is divided, so zeros are safe.
  const Tensor laterFactors = delayed(flip(pass.inputs[0], axis()), axis(), 0);
  const Tensor carried = flip(linearRecurrence(laterFactors, backwards, axis()), axis());
  if (kind_ == Kind::Product) return {carried * delayed(pass.outputs[0], axis(), 1)};
  return {carried * delayed(pass.outputs[0], axis(), 0), carried};
}

Tensor cumsum(const Tensor& x, int axis) { return makeOp<Scan>({x}, Scan::Kind::Sum, resolveAxis("cumsum", x, axis)); }

Tensor cumprod(const Tensor& x, int axis) {
  return makeOp<Scan>({x}, Scan::Kind::Product, resolveAxis("cumprod", x, axis));
}

Tensor linearRecurrence(const Tensor& factor, const Tensor& term, int axis) {
  const Shape shape = broadcastShape("linearRecurrence", {factor, term});
  const Tensor terms = broadcastTo(cast(term, DType::F32), shape);
  return makeOp<Scan>({broadcastTo(cast(factor, DType::F32), shape), terms}, Scan::Kind::Affine,
                      resolveAxis("linearRecurrence", terms, axis));
}

}  // namespace kiln
