#include "engine/tensor/fft.h"

#include <fmt/format.h>

#include "engine/tensor/graph.h"
#include "engine/tensor/ops.h"

namespace kiln {
namespace {

/// An axis of a complex tensor, counted from the front; the pair axis is not one.
int complexAxis(std::string_view op, const Tensor& z, int axis) {
  if (z.rank() < 2 || z.size(-1) != 2 || z.dtype() != DType::F32) {
    failOp(op, {z}, "needs floats with a last axis of (real, imaginary); see toComplex");
  }
  const int rank = z.rank() - 1;
  if (axis < -rank || axis >= rank) failOp(op, {z}, fmt::format("there is no axis {}", axis));
  if (axis < 0) axis += rank;
  if (z.size(axis) == 0) failOp(op, {z}, "cannot transform an empty axis");
  return axis;
}

Tensor transform(std::string_view op, const Tensor& z, int axis, bool inverse) {
  axis = complexAxis(op, z, axis);
  return z.size(axis) == 1 ? z : makeOp<Fft>({z}, axis, inverse);
}

}  // namespace

Gradients Fft::vjp(const Backward& pass) const {
  const Tensor& g = pass.cotangents[0];
  return {inverse_ ? fft(g, axis()) / g.size(axis()) : ifft(g, axis()) * g.size(axis())};
}

Tensor toComplex(const Tensor& real, const Tensor& imaginary) {
  broadcastShape("toComplex", {real, imaginary});
  return where(arange(2), expandDims(cast(imaginary, DType::F32), -1), expandDims(real, -1));
}

Tensor fft(const Tensor& z, int axis) { return transform("fft", z, axis, false); }
Tensor ifft(const Tensor& z, int axis) { return transform("ifft", z, axis, true); }

Tensor fft2(const Tensor& z, int first, int second) {
  return transform("fft2", transform("fft2", z, second, false), first, false);
}

Tensor ifft2(const Tensor& z, int first, int second) {
  return transform("ifft2", transform("ifft2", z, second, true), first, true);
}

Tensor rfft(const Tensor& x, int axis) {
  axis = resolveAxis("rfft", x, axis);
  if (x.size(axis) == 0) failOp("rfft", {x}, "cannot transform an empty axis");
  return slice(fft(toComplex(x), axis), axis, 0, x.size(axis) / 2 + 1);
}

Tensor irfft(const Tensor& z, std::optional<int64_t> length, int axis) {
  axis = complexAxis("irfft", z, axis);
  const int64_t n = length.value_or(2 * (z.size(axis) - 1));
  if (n < 1) failOp("irfft", {z}, fmt::format("cannot give {} values", n));
  const Tensor bins = slice(z, axis, 0, n / 2 + 1);
  // The missing bins are conjugates of given ones, so in the real part they only double those.
  Shape along(z.rank() - axis, 1);
  along[0] = bins.size(axis);
  const Tensor k = reshape(arange(bins.size(axis)), along);
  const Tensor doubled = bins * where(logicalAnd(k > 0, 2 * k < n), 2.0, 1.0);
  return realPart(ifft(pad(doubled, axis, 0, n - bins.size(axis)), axis));
}

double fftPlanBytes(int64_t length) {
  // Small factors need their twiddles. A large prime one becomes a convolution of over twice its length.
  int64_t rest = length;
  for (int64_t factor = 2; factor < 1000 && rest > 1; ++factor) {
    while (rest % factor == 0) rest /= factor;
  }
  return 12.0 * static_cast<double>(length) + 100.0 * static_cast<double>(rest);
}

}  // namespace kiln
