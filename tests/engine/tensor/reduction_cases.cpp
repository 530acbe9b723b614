#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/engine/tensor/op_cases.h"

namespace kiln::test {
namespace {

using Line = const std::vector<double>&;

Plain reduceOver(const Plain& x, const std::vector<int>& axes, double (*fold)(Line)) {
  Shape kept = x.shape;
  for (const int axis : axes) kept[axis] = 1;
  std::vector<double> numbers(elementCount(kept));
  std::iota(numbers.begin(), numbers.end(), 0);
  const Plain lineNumbers(kept, numbers);
  const Plain lineOf(x.shape, [&](const Index& i) { return lineNumbers[i]; });
  std::vector<std::vector<double>> lines(numbers.size());
  for (size_t at = 0; at < x.values.size(); ++at) lines[static_cast<size_t>(lineOf.values[at])].push_back(x.values[at]);
  std::ranges::transform(lines, numbers.begin(), fold);
  return {kept, numbers};
}

double sumOf(Line line) { return std::accumulate(line.begin(), line.end(), 0.0); }
double meanOf(Line line) { return sumOf(line) / static_cast<double>(line.size()); }

double varianceOf(Line line) {
  std::vector<double> squares = line;
  const double mean = meanOf(line);
  for (double& value : squares) value = (value - mean) * (value - mean);
  return meanOf(squares);
}

template <int Sign>
double placeOfExtreme(Line line) {
  size_t best = 0;
  for (size_t i = 1; i < line.size() && !std::isnan(line[best]); ++i) {
    if (std::isnan(line[i]) || Sign * line[i] > Sign * line[best]) best = i;
  }
  return static_cast<double>(best);
}

template <int Sign>
double extremeOf(Line line) {
  return line[static_cast<size_t>(placeOfExtreme<Sign>(line))];
}

void addScanCases(std::vector<OpCase>& cases, const Shape& shape, int axis) {
  const std::string where = " " + toString(shape) + " along " + std::to_string(axis);
  const auto running = [=](double (*next)(Plains, int64_t, double)) {
    return [=](Plains x) {
      Plain result = x.back();
      const int64_t stride = denseStrides(shape)[axis];
      for (int64_t at = 0; at < std::ssize(result.values); ++at) {
        if (at / stride % shape[axis] > 0) result.values[at] = next(x, at, result.values[at - stride]);
      }
      return result;
    };
  };
  const auto sums = running([](Plains x, int64_t at, double before) { return before + x[0].values[at]; });
  const auto products = running([](Plains x, int64_t at, double before) { return before * x[0].values[at]; });
  cases.push_back({"cumsum" + where, {{shape}}, [=](Tensors x) { return cumsum(x[0], axis); }, sums});
  cases.push_back({"cumprod" + where,
                   {{shape, 0.99F, 1.01F}},
                   [=](Tensors x) { return cumprod(x[0], axis); },
                   products,
                   true,
                   1e-4});
  cases.push_back(
      {"recurrence" + where,
       {{shape, -1, 1}, {shape}},
       [=](Tensors x) { return linearRecurrence(x[0], x[1], axis); },
       running([](Plains x, int64_t at, double before) { return x[0].values[at] * before + x[1].values[at]; })});
  if (elementCount(shape) > 1000) return;
  cases.push_back(
      {"cumsum of integers" + where, {integers(shape, -9, 9)}, [=](Tensors x) { return cumsum(x[0], axis); }, sums});
  cases.push_back({"cumprod with zeros" + where,
                   {exactly(shape, {1.5, -1, 0, 0.5, 2, 0, -1.5})},
                   [=](Tensors x) { return cumprod(x[0], axis); },
                   products});
}

}  // namespace

void addReductionCases(std::vector<OpCase>& cases) {
  const auto reduction = [&](const std::string& name, Tensor (*op)(const Tensor&, const Axes&, bool),
                             double (*fold)(Line), const Operand& x, const std::vector<int>& axes,
                             bool differentiable = true) {
    cases.push_back({name + " " + toString(x.shape) + " over " + toString(Shape(axes.begin(), axes.end())),
                     {x},
                     [=](Tensors in) { return op(in[0], axes, true); },
                     [=](Plains in) { return reduceOver(in[0], axes, fold); },
                     differentiable});
  };
  const auto spread = [](const Tensor& x, const Axes& axes, bool keep) { return variance(x, axes, keep); };
  for (const auto& [shape, axes] : std::vector<std::pair<Shape, std::vector<int>>>{{{3, 5, 7}, {2}},
                                                                                   {{3, 5, 7}, {0, 2}},
                                                                                   {{3, 5, 7}, {0, 1, 2}},
                                                                                   {{3, 1, 7}, {1}},
                                                                                   {{2, 70001}, {1}},
                                                                                   {{2, 9001, 3}, {1}},
                                                                                   {{67, 531}, {0}}}) {
    const bool small =
        elementCount(shape) < 1000;  // Among many values, a finite difference changes which is the largest.
    reduction("sum", sum, sumOf, {shape, 0, 2}, axes);
    reduction("max", max, extremeOf<1>, {shape}, axes, small);
    reduction("argmin", argmin, placeOfExtreme<-1>, integers(shape, -50, 50), axes);
    if (!small) continue;
    reduction("mean", mean, meanOf, {shape}, axes);
    reduction("variance", spread, varianceOf, {shape}, axes);
    reduction("min", min, extremeOf<-1>, {shape}, axes);
    reduction("argmax", argmax, placeOfExtreme<1>, {shape}, axes);
  }
  const float nan = std::nanf("");
  const float inf = std::numeric_limits<float>::infinity();
  const Operand special = exactly({5, 3}, {1, nan, nan, -inf, -inf, -inf, inf, 2, -inf, -0.F, 0, -1, 0, -0.F, 1});
  reduction("special sum", sum, sumOf, special, {1}, false);
  reduction("special max", max, extremeOf<1>, special, {1}, false);
  reduction("special min", min, extremeOf<-1>, special, {1}, false);
  reduction("special argmax", argmax, placeOfExtreme<1>, special, {1});
  reduction("special argmin", argmin, placeOfExtreme<-1>, special, {1});
  reduction("integer sum", sum, sumOf, integers({9, 301}, -99, 99), {1});
  reduction("integer max", max, extremeOf<1>, integers({9, 301}, -99, -1), {0});
  reduction("empty sum", sum, sumOf, {{3, 0}}, {1});
  reduction("empty mean", mean, meanOf, {{3, 0}}, {1}, false);

  const auto logProbabilities = [](Plains x) {
    const Plain totals = reduceOver(Plain(x[0].shape, [&](const Index& i) { return std::exp(x[0][i]); }), {1}, sumOf);
    return Plain(x[0].shape, [&](const Index& i) { return x[0][i] - std::log(totals[i]); });
  };
  cases.push_back(
      {"logSoftmax", {{{3, 11, 5}, 195, 205}}, [](Tensors x) { return logSoftmax(x[0], 1); }, logProbabilities});
  cases.push_back({"softmax",
                   {{{9, 16}, -5, 5}},
                   [](Tensors x) { return softmax(x[0]); },
                   [=](Plains x) {
                     const Plain logs = logProbabilities(x);
                     return Plain(logs.shape, [&](const Index& i) { return std::exp(logs[i]); });
                   }});
  for (const auto& [shape, axis] :
       std::vector<std::pair<Shape, int>>{{{3, 5, 7}, 1}, {{3, 101}, 1}, {{0, 3}, 0}, {{2, 70001}, 1}, {{23003, 3}, 0}})
    addScanCases(cases, shape, axis);
}

}  // namespace kiln::test
