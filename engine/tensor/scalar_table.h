#pragma once

#include <tuple>

#include "engine/base/random.h"
#include "engine/tensor/float_math.h"
#include "engine/tensor/ops.h"
#include "engine/tensor/scalar_function.h"

/// Every scalar function: its name, C++ body, GLSL text and derivative. Helpers of the GLSL are in
/// gpu/kernels/scalar.glsl. Where a name has two rows, the one for integers comes first.
namespace kiln::scalar_table {

template <class Body>
struct Row {
  std::string_view name;
  Body body;
  std::string_view glsl;
  Derivative derivative = nullptr;
};

template <class Body>
constexpr Row<Body> row(std::string_view name, Body body, std::string_view glsl, Derivative derivative = nullptr) {
  return {name, body, glsl, derivative};
}

/// The parameter and result types of a row's body.
template <class Body>
struct Signature : Signature<decltype(&Body::operator())> {};

template <class Body, class Returned, class... Taken>
struct Signature<Returned (Body::*)(Taken...) const> {
  using Result = Returned;
  using Parameters = std::tuple<Taken...>;
  static constexpr size_t arity = sizeof...(Taken);
};

using I = int32_t;
using F = float;
using At = const DerivativeAt&;

// Integers wrap around on overflow.
constexpr uint32_t bitsOf(I value) { return static_cast<uint32_t>(value); }
constexpr I wrapped(int64_t value) { return static_cast<I>(value); }

constexpr I floorQuotient(int64_t a, int64_t b) {
  return b == 0 ? 0 : wrapped(a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0));
}

inline F floorRemainder(F a, F b) {
  const F rest = std::fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

inline I saturate(F a) {
  return std::isnan(a) ? 0 : a >= 0x1p31F ? std::numeric_limits<I>::max() : static_cast<I>(a < -0x1p31F ? -0x1p31F : a);
}

/// GELU is x times the sigmoid of x (linear + cubic x²). Unlike the usual tanh, that keeps its precision in the tail.
inline constexpr F geluLinear = 1.59576912F;
inline constexpr F geluCubic = 0.0713548163F;

inline F geluShare(F a) { return 1 / (1 + float_math::exp(-a * (geluLinear + geluCubic * a * a))); }

inline F geluSlope(F a) {
  const F share = geluShare(a);
  return share + share * (1 - share) * a * (geluLinear + 3 * geluCubic * a * a);
}

inline Tensor geluCurvature(const Tensor& x) {
  const Tensor share = sigmoid(x * (geluLinear + geluCubic * square(x)));
  const Tensor rise = geluLinear + 3 * geluCubic * square(x);
  return share * (1 - share) * (2 * rise + x * ((1 - 2 * share) * square(rise) + 6 * geluCubic * x));
}

inline Gradients shareBetween(const Tensor& first, const Tensor& second, const Tensor& g) {
  const Tensor share = where(equal(first, second), 0.5, first > second);
  return {g * share, g * (1 - share)};
}

// clang-format off
inline constexpr std::tuple rows{
  row("add", [](I a, I b) { return wrapped(bitsOf(a) + bitsOf(b)); }, "a + b"),
  row("add", [](F a, F b) { return a + b; }, "a + b", [](At p) { return Gradients{p.g, p.g}; }),
  row("subtract", [](I a, I b) { return wrapped(bitsOf(a) - bitsOf(b)); }, "a - b"),
  row("subtract", [](F a, F b) { return a - b; }, "a - b", [](At p) { return Gradients{p.g, -p.g}; }),
  row("multiply", [](I a, I b) { return static_cast<I>(bitsOf(a) * bitsOf(b)); }, "a * b"),
  row("multiply", [](F a, F b) { return a * b; }, "a * b", [](At p) { return Gradients{p.g * p.b, p.g * p.a}; }),
  row("divide", [](F a, F b) { return a / b; }, "a / b", [](At p) { return Gradients{p.g / p.b, -(p.g / p.b) * p.y}; }),
  row("negate", [](I a) { return wrapped(0U - bitsOf(a)); }, "-a"),
  row("negate", [](F a) { return -a; }, "-a", [](At p) { return Gradients{-p.g}; }),
  row("floorDivide", [](I a, I b) { return floorQuotient(a, b); }, "floorQuotient(a, b)"),
  row("floorDivide", [](F a, F b) { return b == 0 ? a / b : std::nearbyint((a - floorRemainder(a, b)) / b); },
      "b == 0.0 ? a / b : roundEven((a - floorRemainder(a, b)) / b)"),
  row("remainder", [](I a, I b) { return b == 0 ? 0 : wrapped(a - int64_t{floorQuotient(a, b)} * b); },
      "b == 0 ? 0 : a - floorQuotient(a, b) * b"),
  row("remainder", [](F a, F b) { return floorRemainder(a, b); }, "floorRemainder(a, b)",
      [](At p) { return Gradients{p.g, -p.g * floorDivide(p.a, p.b)}; }),
  row("pow", [](F a, F b) { return std::pow(a, b); }, "power(a, b)", [](At p) {
        return Gradients{p.g * where(equal(p.b, 0), 0, p.b * pow(p.a, p.b - 1)),
                         p.g * where(equal(p.a, 0), 0, p.y * log(p.a))}; }),
  row("atan2", [](F a, F b) { return std::atan2(a, b); }, "angle(a, b)", [](At p) {
        const Tensor scaled = p.g / (square(p.a) + square(p.b));
        return Gradients{scaled * p.b, -scaled * p.a}; }),
  row("maximum", [](I a, I b) { return a > b ? a : b; }, "max(a, b)"),
  row("maximum", [](F a, F b) { return a > b || std::isnan(a) ? a : b; }, "a > b || isNan(a) ? a : b",
      [](At p) { return shareBetween(p.a, p.b, p.g); }),
  row("minimum", [](I a, I b) { return a < b ? a : b; }, "min(a, b)"),
  row("minimum", [](F a, F b) { return a < b || std::isnan(a) ? a : b; }, "a < b || isNan(a) ? a : b",
      [](At p) { return shareBetween(p.b, p.a, p.g); }),

  row("less", [](I a, I b) { return I{a < b}; }, "int(a < b)"),
  row("less", [](F a, F b) { return I{a < b}; }, "int(a < b)"),
  row("lessEqual", [](I a, I b) { return I{a <= b}; }, "int(a <= b)"),
  row("lessEqual", [](F a, F b) { return I{a <= b}; }, "int(a <= b)"),
  row("equal", [](I a, I b) { return I{a == b}; }, "int(a == b)"),
  row("equal", [](F a, F b) { return I{a == b}; }, "int(a == b)"),
  row("isNan", [](F a) { return I{std::isnan(a)}; }, "int(isNan(a))"),
  row("where", [](I a, I b, I c) { return a != 0 ? b : c; }, "a != 0 ? b : c"),
  row("where", [](I a, F b, F c) { return a != 0 ? b : c; }, "a != 0 ? b : c",
      [](At p) { return Gradients{std::nullopt, where(p.a, p.g, 0), where(p.a, 0, p.g)}; }),

  row("abs", [](I a) { return a < 0 ? wrapped(0U - bitsOf(a)) : a; }, "abs(a)"),
  row("abs", [](F a) { return std::abs(a); }, "abs(a)", [](At p) { return Gradients{p.g * sign(p.a)}; }),
  row("sign", [](I a) { return I{a > 0} - I{a < 0}; }, "sign(a)"),
  row("sign", [](F a) { return a > 0 ? 1.F : a < 0 ? -1.F : a; }, "isNan(a) ? a : sign(a)"),
  row("floor", [](F a) { return std::floor(a); }, "floor(a)"),
  row("round", [](F a) { return std::nearbyint(a); }, "roundEven(a)"),
  row("sqrt", [](F a) { return std::sqrt(a); }, "a < 0.0 ? NOT_A_NUMBER : sqrt(a)",
      [](At p) { return Gradients{0.5 * p.g / p.y}; }),
  row("exp", [](F a) { return float_math::exp(a); }, "exponential(a)", [](At p) { return Gradients{p.g * p.y}; }),
  row("expm1", [](F a) { return float_math::expm1(a); }, "expm1(a)", [](At p) { return Gradients{p.g * exp(p.a)}; }),
  row("log", [](F a) { return float_math::log(a); }, "logarithm(a)", [](At p) { return Gradients{p.g / p.a}; }),
  row("log1p", [](F a) { return float_math::log1p(a); }, "log1p(a)", [](At p) { return Gradients{p.g / (1 + p.a)}; }),
  row("sin", [](F a) { return std::sin(a); }, "sine(a, 0)", [](At p) { return Gradients{p.g * cos(p.a)}; }),
  row("cos", [](F a) { return std::cos(a); }, "sine(a, 1)", [](At p) { return Gradients{-p.g * sin(p.a)}; }),
  row("tanh", [](F a) { return float_math::tanh(a); }, "hyperbolicTangent(a)",
      [](At p) { return Gradients{p.g * (1 - square(p.y))}; }),
  row("sigmoid", [](F a) { return 1 / (1 + float_math::exp(-a)); }, "1.0 / (1.0 + exponential(-a))",
      [](At p) { return Gradients{p.g * p.y * (1 - p.y)}; }),
  row("relu", [](F a) { return a < 0 ? 0.F : a; }, "isNan(a) ? a : max(a, 0.0)",
      [](At p) { return Gradients{where(p.y > 0, p.g, 0)}; }),
  // As single functions, these leave no intermediate values to be stored for the backward pass.
  row("gelu", [](F a) { return a * geluShare(a); }, "a * geluShare(a)",
      [](At p) { return Gradients{p.g * callScalar("geluSlope", {p.a})}; }),
  row("geluSlope", [](F a) { return geluSlope(a); }, "geluSlope(a)", [](At p) { return Gradients{p.g * geluCurvature(p.a)}; }),
  row("softplus", [](F a) { return (a < 0 ? 0.F : a) + float_math::log1p(float_math::exp(-std::abs(a))); },
      "(a < 0.0 ? 0.0 : a) + log1p(exponential(-abs(a)))", [](At p) { return Gradients{p.g * sigmoid(p.a)}; }),

  row("toFloat", [](I a) { return static_cast<F>(a); }, "float(a)"),
  row("toInt", [](F a) { return saturate(a); }, "saturateToInt(a)"),
  row("stopGradient", [](F a) { return a; }, "a"),
  // 31 random bits from a key, a step and an index.
  row("random", [](I a, I b, I c) { return static_cast<I>(randomBits(bitsOf(a), bitsOf(b), bitsOf(c)) >> 1); },
      "int(randomBits(uint(a), uint(b), uint(c)) >> 1)"),
  // The top 24 of those as a float in [0, 1).
  row("unitInterval", [](I a) { return static_cast<F>(a >> 7) * 0x1p-24F; }, "float(a >> 7) * (1.0 / 16777216.0)"),
};
// clang-format on

}  // namespace kiln::scalar_table
