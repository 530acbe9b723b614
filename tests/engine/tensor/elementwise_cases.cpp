#include <cmath>
#include <numbers>

#include "tests/engine/tensor/op_cases.h"

namespace kiln::test {
namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float inf = std::numeric_limits<float>::infinity();
const std::vector<float> special{nan, inf, -inf, 0, 1, -1, 2, -3, 0.5F, -2.5F};

double sigmoidOf(double x) { return 1 / (1 + std::exp(-x)); }
double orNan(double a, double b, double result) { return std::isnan(a) || std::isnan(b) ? nan : result; }

double remainderOf(double a, double b) {
  const double rest = std::fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

void addUnaryCases(std::vector<OpCase>& cases) {
  const auto unary = [&](const std::string& name, Tensor (*op)(const Tensor&), double (*plain)(double), float low = -4,
                         float high = 4) {
    const auto build = [op](Tensors x) { return op(x[0]); };
    const auto reference = [plain](Plains x) {
      return Plain(x[0].shape, [&](const Index& i) { return plain(x[0][i]); });
    };
    cases.push_back({name, {{{7, 13}, low, high}}, build, reference});
    cases.push_back({name + " special", {exactly({10}, special)}, build, reference, false});
  };
  unary("negate", [](const Tensor& x) { return -x; }, [](double x) { return -x; });
  unary("abs", abs, std::abs);
  unary("sign", sign, [](double x) { return x > 0 ? 1 : x < 0 ? -1 : x; });
  unary("floor", floor, std::floor);
  unary("ceil", ceil, std::ceil);
  unary("round", round, std::nearbyint);
  unary("square", square, [](double x) { return x * x; });
  unary("sqrt", sqrt, std::sqrt, 0.1F, 9);
  unary("rsqrt", rsqrt, [](double x) { return 1 / std::sqrt(x); }, 0.1F, 9);
  unary("exp", exp, std::exp, -20, 20);
  unary("expm1", expm1, std::expm1, -1e-3F, 1e-3F);
  unary("log", log, std::log, 0.01F, 5);
  unary("log1p", log1p, std::log1p, -1e-3F, 1e-3F);
  unary("sin", sin, std::sin, -500, 500);
  unary("cos", cos, std::cos, -500, 500);
  unary("tan", tan, std::tan, -1.4F, 1.4F);
  unary("tanh", tanh, std::tanh, -12, 12);
  unary("sigmoid", sigmoid, sigmoidOf, -10, 10);
  unary("relu", relu, [](double x) { return x < 0 ? 0 : x; });
  unary("leakyRelu", [](const Tensor& x) { return leakyRelu(x, 0.2); }, [](double x) { return x > 0 ? x : 0.2 * x; });
  unary("gelu", gelu,
        [](double x) { return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x))); });
  unary(
      "the slope of gelu", [](const Tensor& x) { return grad(sum(gelu(x)), x); },
      [](double x) {
        const double scale = std::sqrt(2 / std::numbers::pi);
        const double t = std::tanh(scale * (x + 0.044715 * x * x * x));
        return (1 + t) / 2 + x / 2 * (1 - t * t) * scale * (1 + 3 * 0.044715 * x * x);
      });
  unary("silu", silu, [](double x) { return x * sigmoidOf(x); });
  unary("softplus", softplus, [](double x) { return std::log1p(std::exp(x)); }, -100, 100);
  unary("isNan", isNan, [](double x) -> double { return std::isnan(x); });
  unary("isFinite", isFinite, [](double x) -> double { return std::isfinite(x); });
  unary("logicalNot", logicalNot, [](double x) -> double { return x == 0; });
  unary(
      "toInt", [](const Tensor& x) { return cast(x, DType::I32); },
      [](double x) { return std::isnan(x) ? 0 : std::clamp(std::trunc(x), -2147483648.0, 2147483647.0); });
}

void addBinaryCases(std::vector<OpCase>& cases) {
  const auto binary = [&](const std::string& name, Tensor (*op)(const Tensor&, const Tensor&),
                          double (*plain)(double, double), float low = -3) {
    const auto build = [op](Tensors x) { return op(x[0], x[1]); };
    const auto over = [plain](const Shape& shape) {
      return [plain, shape](Plains x) { return Plain(shape, [&](const Index& i) { return plain(x[0][i], x[1][i]); }); };
    };
    cases.push_back({name, {{{3, 1, 5}, low, 3}, {{7, 1}, low, 3}}, build, over({3, 7, 5})});
    cases.push_back(
        {name + " special", {exactly({10, 1}, special), exactly({10}, special)}, build, over({10, 10}), false});
    cases.push_back(
        {name + " integers",
         {integers({9, 5}, -7, 8), integers({5}, 1, 4)},
         [op](Tensors x) { return op(x[0], -x[1]); },
         [plain](Plains x) { return Plain({9, 5}, [&](const Index& i) { return plain(x[0][i], -x[1][i]); }); },
         false});
  };
  binary("add", operator+, [](double a, double b) { return a + b; });
  binary("subtract", operator-, [](double a, double b) { return a - b; });
  binary("multiply", operator*, [](double a, double b) { return a * b; });
  binary("divide", operator/, [](double a, double b) { return a / b; }, 0.5F);
  binary(
      "floorDivide", floorDivide,
      [](double a, double b) { return b == 0 ? a / b : std::nearbyint((a - remainderOf(a, b)) / b); }, 0.5F);
  binary("remainder", remainder, remainderOf, 0.5F);
  cases.push_back({"remainder of huge quotients",
                   {exactly({5}, {1e10F, -3e38F, 16777217e3F, 7.25F, -1e20F}), exactly({5}, {3, 0.7F, -11, 1e-30F, 4})},
                   [](Tensors x) { return remainder(x[0], x[1]); },
                   [](Plains x) { return Plain({5}, [&](const Index& i) { return remainderOf(x[0][i], x[1][i]); }); },
                   false,
                   1e-7});
  binary("pow", pow, std::pow, 0.2F);
  binary("atan2", atan2, std::atan2);
  binary("maximum", maximum, [](double a, double b) { return orNan(a, b, std::max(a, b)); });
  binary("minimum", minimum, [](double a, double b) { return orNan(a, b, std::min(a, b)); });
  binary("less", operator<, [](double a, double b) -> double { return a < b; });
  binary("lessEqual", operator<=, [](double a, double b) -> double { return a <= b; });
  binary("greater", operator>, [](double a, double b) -> double { return a > b; });
  binary("greaterEqual", operator>=, [](double a, double b) -> double { return a >= b; });
  binary("equal", equal, [](double a, double b) -> double { return a == b; });
  binary("notEqual", notEqual, [](double a, double b) -> double { return a != b; });
  binary("logicalAnd", logicalAnd, [](double a, double b) -> double { return a != 0 && b != 0; });
  binary("logicalOr", logicalOr, [](double a, double b) -> double { return a != 0 || b != 0; });
}

}  // namespace

void addElementwiseCases(std::vector<OpCase>& cases) {
  addUnaryCases(cases);
  addBinaryCases(cases);
  const auto pointwise = [&](const std::string& name, std::vector<Operand> operands,
                             std::function<Tensor(Tensors)> build,
                             const std::function<double(Plains, const Index&)>& plain, bool differentiable = true) {
    const auto reference = [plain](Plains x) { return Plain(x[0].shape, [&](const Index& i) { return plain(x, i); }); };
    cases.push_back({name, std::move(operands), std::move(build), reference, differentiable});
  };
  pointwise(
      "where", {{{5, 7}}, {{7}}, {{5, 1}}}, [](Tensors x) { return where(x[0] > 0, x[1], x[2]); },
      [](Plains x, const Index& i) { return x[0][i] > 0 ? x[1][i] : x[2][i]; });
  pointwise(
      "integer functions", {integers({33}, -5, 6)},
      [](Tensors x) { return where(x[0] > 2, abs(x[0] - 9), sign(x[0])) + floorDivide(x[0], 0); },
      [](Plains x, const Index& i) { return x[0][i] > 2 ? 9 - x[0][i] : std::clamp(x[0][i], -1.0, 1.0); });
  pointwise(
      "clip", {{{35}}}, [](Tensors x) { return clip(x[0], -0.5, 1); },
      [](Plains x, const Index& i) { return std::clamp(x[0][i], -0.5, 1.0); });
  pointwise(
      "stopGradient", {{{35}}}, [](Tensors x) { return stopGradient(x[0]); },
      [](Plains x, const Index& i) { return x[0][i]; }, false);
  pointwise(
      "mixed types", {{{3, 11}}, integers({11}, -3, 4)}, [](Tensors x) { return x[0] * x[1] + arange(11); },
      [](Plains x, const Index& i) { return x[0][i] * x[1][i] + static_cast<double>(i[1]); });
  pointwise(
      "long chain", {{{1'100'003}}}, [](Tensors x) { return tanh(x[0] * x[0] + 0.5 * x[0] - 1) * x[0] + 2; },
      [](Plains x, const Index& i) { return std::tanh(x[0][i] * x[0][i] + 0.5 * x[0][i] - 1) * x[0][i] + 2; }, false);
  pointwise(
      "empty", {{{3, 0}}, {{3, 1}}}, [](Tensors x) { return exp(x[0]) + x[1]; },
      [](Plains, const Index&) { return 0.0; });
  pointwise(
      "scalar", {{{}}}, [](Tensors x) { return x[0] * x[0] + 1; },
      [](Plains x, const Index& i) { return x[0][i] * x[0][i] + 1; });
  cases.push_back({"oneHot",
                   {integers({6}, 0, 4)},
                   [](Tensors x) { return oneHot(x[0], 4); },
                   [](Plains x) {
                     return Plain({6, 4},
                                  [&](const Index& i) -> double { return x[0][{i[0]}] == static_cast<double>(i[1]); });
                   }});
  cases.push_back({"randomUniform",
                   {integers({}, 0, 1000)},
                   [](Tensors x) { return randomUniform({9, 11}, {5, 2, x[0]}); },
                   [](Plains x) {
                     Random host(5, 2, static_cast<uint32_t>(x[0].values[0]));
                     return Plain({9, 11}, [&](const Index&) { return host.uniform(); });
                   },
                   false,
                   0});
}

}  // namespace kiln::test
