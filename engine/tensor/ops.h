#pragma once

#include <initializer_list>
#include <optional>
#include <vector>

#include "engine/tensor/tensor.h"

/// Tensor operations, with NumPy's rules for broadcasting, negative axes, NaN and empty tensors.
/// Where an integer meets a float it becomes one. A mistake throws Error at the call.
namespace kiln {

// Making tensors

Tensor full(const Shape& shape, double value, DType dtype = DType::F32);
inline Tensor zeros(const Shape& shape, DType dtype = DType::F32) { return full(shape, 0, dtype); }
inline Tensor ones(const Shape& shape, DType dtype = DType::F32) { return full(shape, 1, dtype); }
/// The integers 0, 1, ..., count - 1.
Tensor arange(int64_t count);
/// A new last axis that is 1 at each label and 0 elsewhere.
Tensor oneHot(const Tensor& labels, int64_t classes);

/// Random values are a function of the key and the element's index, and the same on every device.
/// To draw anew on each run, make `step` an Input or a Variable (a scalar integer).
struct RandomKey {
  uint32_t seed = 0;
  uint32_t stream = 0;
  Tensor step = 0;
};

/// In [0, 1).
Tensor randomUniform(const Shape& shape, const RandomKey& key);
Tensor randomNormal(const Shape& shape, const RandomKey& key);
/// Floats that are 1 with the given probability and otherwise 0.
Tensor randomBernoulli(const Shape& shape, const Tensor& probability, const RandomKey& key);
/// Integers in [0, count).
Tensor randomIntegers(const Shape& shape, int32_t count, const RandomKey& key);

// Elementwise

Tensor operator+(const Tensor& a, const Tensor& b);
Tensor operator-(const Tensor& a, const Tensor& b);
Tensor operator*(const Tensor& a, const Tensor& b);
/// True division: integers give floats.
Tensor operator/(const Tensor& a, const Tensor& b);
Tensor operator-(const Tensor& x);
/// These round down, so a remainder has the divisor's sign. Integers divided by 0 give 0.
Tensor floorDivide(const Tensor& a, const Tensor& b);
Tensor remainder(const Tensor& a, const Tensor& b);
Tensor pow(const Tensor& base, const Tensor& exponent);
Tensor atan2(const Tensor& y, const Tensor& x);
/// NaN wins. On a tie each side gets half of the gradient.
Tensor maximum(const Tensor& a, const Tensor& b);
Tensor minimum(const Tensor& a, const Tensor& b);
Tensor clip(const Tensor& x, const Tensor& low, const Tensor& high);

/// Comparisons give integers: 1 for true and 0 for false.
Tensor operator<(const Tensor& a, const Tensor& b);
Tensor operator<=(const Tensor& a, const Tensor& b);
Tensor operator>(const Tensor& a, const Tensor& b);
Tensor operator>=(const Tensor& a, const Tensor& b);
Tensor equal(const Tensor& a, const Tensor& b);
Tensor notEqual(const Tensor& a, const Tensor& b);
Tensor logicalAnd(const Tensor& a, const Tensor& b);
Tensor logicalOr(const Tensor& a, const Tensor& b);
Tensor logicalNot(const Tensor& x);
Tensor isNan(const Tensor& x);
Tensor isFinite(const Tensor& x);
/// `a` where the condition is not 0, otherwise `b`.
Tensor where(const Tensor& condition, const Tensor& a, const Tensor& b);

Tensor abs(const Tensor& x);
Tensor sign(const Tensor& x);
Tensor floor(const Tensor& x);
Tensor ceil(const Tensor& x);
/// Halves go to the even neighbour.
Tensor round(const Tensor& x);
Tensor square(const Tensor& x);
Tensor sqrt(const Tensor& x);
Tensor rsqrt(const Tensor& x);
Tensor exp(const Tensor& x);
Tensor expm1(const Tensor& x);
Tensor log(const Tensor& x);
Tensor log1p(const Tensor& x);
Tensor sin(const Tensor& x);
Tensor cos(const Tensor& x);
Tensor tan(const Tensor& x);
Tensor tanh(const Tensor& x);
Tensor sigmoid(const Tensor& x);
/// Its gradient at 0 is 0.
Tensor relu(const Tensor& x);
Tensor leakyRelu(const Tensor& x, double slope = 0.01);
/// The tanh form.
Tensor gelu(const Tensor& x);
Tensor silu(const Tensor& x);
Tensor softplus(const Tensor& x);

/// Floats become integers by rounding toward 0, saturating; NaN becomes 0.
Tensor cast(const Tensor& x, DType dtype);
/// The same values, through which no gradient flows.
Tensor stopGradient(const Tensor& x);

// Shapes

/// No axes, one, or several.
struct Axes {
  Axes() = default;
  Axes(int axis) : list(std::vector{axis}) {}
  Axes(std::initializer_list<int> axes) : list(axes) {}
  Axes(std::vector<int> axes) : list(std::move(axes)) {}
  /// Absent means every axis.
  std::optional<std::vector<int>> list;
};

/// One size may be -1, to be worked out.
Tensor reshape(const Tensor& x, Shape shape);
Tensor expandDims(const Tensor& x, int axis);
Tensor squeeze(const Tensor& x, int axis);
Tensor broadcastTo(const Tensor& x, const Shape& shape);
/// Axis i of the result is axis `order[i]` of `x`. Without an order, the axes are reversed.
Tensor transpose(const Tensor& x, const Axes& order = {});
Tensor swapAxes(const Tensor& x, int first, int second);
/// Python's x[start:stop:step] along one axis; std::nullopt is an omitted bound.
Tensor slice(const Tensor& x, int axis, std::optional<int64_t> start, std::optional<int64_t> stop = std::nullopt,
             int64_t step = 1);
/// Python's x[index] along one axis, which is dropped.
Tensor select(const Tensor& x, int axis, int64_t index);
Tensor flip(const Tensor& x, int axis);
Tensor pad(const Tensor& x, int axis, int64_t before, int64_t after, double value = 0);
Tensor roll(const Tensor& x, int64_t shift, int axis);
Tensor concatenate(const std::vector<Tensor>& parts, int axis = 0);
Tensor stack(const std::vector<Tensor>& parts, int axis = 0);

// Indexing. Negative indices count from the end; one out of range makes the run throw.

/// numpy.take: the axis is replaced by the axes of `indices`.
Tensor gather(const Tensor& x, const Tensor& indices, int axis = 0);
/// numpy.take_along_axis.
Tensor gatherAlongAxis(const Tensor& x, const Tensor& indices, int axis);
/// numpy.add.at: `base` plus `updates`, which are shaped as gather(base, indices, axis). Repeated indices add up.
Tensor scatterAdd(const Tensor& base, const Tensor& indices, const Tensor& updates, int axis = 0);

// Reductions and scans

Tensor sum(const Tensor& x, const Axes& axes = {}, bool keepDims = false);
Tensor mean(const Tensor& x, const Axes& axes = {}, bool keepDims = false);
/// Divides by the count minus `ddof`.
Tensor variance(const Tensor& x, const Axes& axes = {}, bool keepDims = false, int ddof = 0);
/// Ties share the gradient equally.
Tensor max(const Tensor& x, const Axes& axes = {}, bool keepDims = false);
Tensor min(const Tensor& x, const Axes& axes = {}, bool keepDims = false);
/// The first extreme or NaN, as a flat index within the reduced axes.
Tensor argmax(const Tensor& x, const Axes& axes = {}, bool keepDims = false);
Tensor argmin(const Tensor& x, const Axes& axes = {}, bool keepDims = false);
Tensor softmax(const Tensor& x, int axis = -1);
Tensor logSoftmax(const Tensor& x, int axis = -1);
Tensor cumsum(const Tensor& x, int axis);
Tensor cumprod(const Tensor& x, int axis);
/// y[i] = factor[i] * y[i - 1] + term[i] along an axis, with y[0] = term[0].
Tensor linearRecurrence(const Tensor& factor, const Tensor& term, int axis);

// Pictures, which are [batch, height, width, channels]

/// The cross-correlation with a weight of [height, width, channels, filters], with zeros all around as padding.
Tensor conv2d(const Tensor& pictures, const Tensor& weight, int64_t padding = 0, int64_t stride = 1);
/// Over square blocks that do not overlap. Rows and columns that fill no block are dropped.
Tensor maxPool2d(const Tensor& pictures, int64_t size = 2);
Tensor meanPool2d(const Tensor& pictures, int64_t size = 2);

// Matrices and Fourier transforms

/// numpy.matmul, of floats: leading axes are a broadcast batch, and vectors are allowed.
Tensor matmul(const Tensor& a, const Tensor& b);

/// A complex tensor has a last axis of (real, imaginary), which the `axis` of a transform does not count.
Tensor toComplex(const Tensor& real, const Tensor& imaginary = 0.0);
inline Tensor realPart(const Tensor& z) { return select(z, -1, 0); }
inline Tensor imaginaryPart(const Tensor& z) { return select(z, -1, 1); }
/// True N-point transforms for every N. The inverses divide by N.
Tensor fft(const Tensor& z, int axis = -1);
Tensor ifft(const Tensor& z, int axis = -1);
Tensor fft2(const Tensor& z, int first = -2, int second = -1);
Tensor ifft2(const Tensor& z, int first = -2, int second = -1);
/// N reals to the first N / 2 + 1 complex bins, and back. `length` defaults to 2 * (bins - 1).
Tensor rfft(const Tensor& x, int axis = -1);
Tensor irfft(const Tensor& z, std::optional<int64_t> length = std::nullopt, int axis = -1);

}  // namespace kiln
