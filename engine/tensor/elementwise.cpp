#include "engine/tensor/elementwise.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "engine/base/error.h"
#include "engine/tensor/graph.h"
#include "engine/tensor/ops.h"
#include "engine/tensor/scalar_function.h"

namespace kiln {
namespace {

Tensor truth(const Tensor& x) { return notEqual(x, 0); }

}  // namespace

std::vector<TensorType> Elementwise::infer(const std::vector<TensorType>& /*inputs*/) const {
  std::vector<TensorType> types;
  types.reserve(expression_.results.size());
  for (const int result : expression_.results) types.push_back({expression_.code[result].dtype, expression_.shape});
  return types;
}

Gradients Elementwise::vjp(const Backward& pass) const {
  const std::vector<Tensor>& x = pass.inputs;
  const Derivative derivative = scalarFunctions()[expression_.code.back().function].derivative;
  if (!derivative) return Gradients(x.size());
  const auto argument = [&](size_t i) { return x[std::min(i, x.size() - 1)]; };
  return derivative({argument(0), argument(1), argument(2), pass.outputs[0], pass.cotangents[0]});
}

Tensor full(const Shape& shape, double value, DType dtype) {
  using Limits = std::numeric_limits<int32_t>;
  if (dtype == DType::I32 && !(value >= Limits::min() && value <= Limits::max())) {
    throw Error(fmt::format("full: {} does not fit a 32-bit integer", value));
  }
  const uint32_t bits = dtype == DType::F32 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                                            : std::bit_cast<uint32_t>(static_cast<int32_t>(value));
  return makeOp<Elementwise>({}, Expression(shape, Instruction::literal(dtype, bits)));
}

Tensor arange(int64_t count) {
  const Shape shape{std::max<int64_t>(count, 0)};
  return makeOp<Elementwise>({}, Expression(shape, Instruction::index(Access::dense(shape))));
}

Tensor oneHot(const Tensor& labels, int64_t classes) {
  if (labels.dtype() != DType::I32) failOp("oneHot", {labels}, "labels must be integers");
  return cast(equal(expandDims(labels, -1), arange(classes)), DType::F32);
}

Tensor operator+(const Tensor& a, const Tensor& b) { return callScalar("add", {a, b}); }
Tensor operator-(const Tensor& a, const Tensor& b) { return callScalar("subtract", {a, b}); }
Tensor operator*(const Tensor& a, const Tensor& b) { return callScalar("multiply", {a, b}); }
Tensor operator/(const Tensor& a, const Tensor& b) { return callScalar("divide", {a, b}); }
Tensor operator-(const Tensor& x) { return callScalar("negate", {x}); }
Tensor floorDivide(const Tensor& a, const Tensor& b) { return callScalar("floorDivide", {a, b}); }
Tensor remainder(const Tensor& a, const Tensor& b) { return callScalar("remainder", {a, b}); }
Tensor pow(const Tensor& base, const Tensor& exponent) { return callScalar("pow", {base, exponent}); }
Tensor atan2(const Tensor& y, const Tensor& x) { return callScalar("atan2", {y, x}); }
Tensor maximum(const Tensor& a, const Tensor& b) { return callScalar("maximum", {a, b}); }
Tensor minimum(const Tensor& a, const Tensor& b) { return callScalar("minimum", {a, b}); }
Tensor clip(const Tensor& x, const Tensor& low, const Tensor& high) { return minimum(maximum(x, low), high); }

Tensor operator<(const Tensor& a, const Tensor& b) { return callScalar("less", {a, b}); }
Tensor operator<=(const Tensor& a, const Tensor& b) { return callScalar("lessEqual", {a, b}); }
Tensor operator>(const Tensor& a, const Tensor& b) { return b < a; }
Tensor operator>=(const Tensor& a, const Tensor& b) { return b <= a; }
Tensor equal(const Tensor& a, const Tensor& b) { return callScalar("equal", {a, b}); }
Tensor notEqual(const Tensor& a, const Tensor& b) { return 1 - equal(a, b); }
Tensor logicalAnd(const Tensor& a, const Tensor& b) { return truth(a) * truth(b); }
Tensor logicalOr(const Tensor& a, const Tensor& b) { return maximum(truth(a), truth(b)); }
Tensor logicalNot(const Tensor& x) { return equal(x, 0); }
Tensor isNan(const Tensor& x) { return callScalar("isNan", {x}); }
Tensor isFinite(const Tensor& x) { return abs(x) < std::numeric_limits<float>::infinity(); }

Tensor where(const Tensor& condition, const Tensor& a, const Tensor& b) {
  return callScalar("where", {condition.dtype() == DType::I32 ? condition : truth(condition), a, b});
}

Tensor abs(const Tensor& x) { return callScalar("abs", {x}); }
Tensor sign(const Tensor& x) { return callScalar("sign", {x}); }
Tensor floor(const Tensor& x) { return x.dtype() == DType::I32 ? x : callScalar("floor", {x}); }
Tensor ceil(const Tensor& x) { return -floor(-x); }
Tensor round(const Tensor& x) { return x.dtype() == DType::I32 ? x : callScalar("round", {x}); }
Tensor square(const Tensor& x) { return x * x; }
Tensor sqrt(const Tensor& x) { return callScalar("sqrt", {x}); }
Tensor rsqrt(const Tensor& x) { return 1 / sqrt(x); }
Tensor exp(const Tensor& x) { return callScalar("exp", {x}); }
Tensor expm1(const Tensor& x) { return callScalar("expm1", {x}); }
Tensor log(const Tensor& x) { return callScalar("log", {x}); }
Tensor log1p(const Tensor& x) { return callScalar("log1p", {x}); }
Tensor sin(const Tensor& x) { return callScalar("sin", {x}); }
Tensor cos(const Tensor& x) { return callScalar("cos", {x}); }
Tensor tan(const Tensor& x) { return sin(x) / cos(x); }
Tensor tanh(const Tensor& x) { return callScalar("tanh", {x}); }
Tensor sigmoid(const Tensor& x) { return callScalar("sigmoid", {x}); }
Tensor relu(const Tensor& x) { return callScalar("relu", {x}); }
Tensor leakyRelu(const Tensor& x, double slope) { return where(x > 0, x, slope * x); }
Tensor silu(const Tensor& x) { return x * sigmoid(x); }
Tensor softplus(const Tensor& x) { return callScalar("softplus", {x}); }

Tensor gelu(const Tensor& x) { return callScalar("gelu", {x}); }

Tensor cast(const Tensor& x, DType dtype) {
  return x.dtype() == dtype ? x : callScalar(dtype == DType::F32 ? "toFloat" : "toInt", {x});
}

Tensor stopGradient(const Tensor& x) { return x.dtype() == DType::I32 ? x : callScalar("stopGradient", {x}); }

}  // namespace kiln
