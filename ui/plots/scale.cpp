#include "ui/plots/scale.h"

#include <QFontMetricsF>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/base/numbers.h"
#include "ui/plots/text.h"

namespace kiln::ui {

Scale Scale::linear(double least, double most, int ticks, bool whole) {
  if (!(most > least)) most = least + 1;
  const double rough = (most - least) / std::max(ticks, 2);
  const double power = std::pow(10, std::floor(std::log10(rough)));
  double step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
  if (whole) step = std::max(step, 1.0);
  Scale scale;
  const double first = std::floor(least / step + 1e-9);
  const int count = std::max(1, static_cast<int>(std::ceil(most / step - 1e-9) - first));
  scale.low = first * step;
  scale.high = (first + count) * step;
  for (int i = 0; i <= count; ++i) {
    const double value = (first + i) * step;
    scale.ticks.push_back({value, step >= 1 && (std::abs(value) < 1e7 || 100 * step > std::abs(value))
                                      ? shortNumber(value)
                                      : QString::number(value, 'g', 13)});
  }
  return scale;
}

Scale Scale::logarithmic(double least, double most, int ticks, bool withZero) {
  constexpr int mostDecades = 12;
  if (!(most > 0 && least <= most)) least = most = 1;
  const auto top = static_cast<int>(std::ceil(std::log10(most) + 1e-9));
  const int decades = std::clamp(top - static_cast<int>(std::floor(std::log10(least))), 1, mostDecades);
  const auto stride = static_cast<int>(ceilDiv(decades, std::max(ticks - (withZero ? 1 : 0), 2)));

  Scale scale;
  scale.isLog = true;
  scale.high = top;
  scale.low = scale.floor = top - decades;
  if (withZero) {
    scale.low -= std::max(0.6 * stride, decades / 8.0);
    scale.ticks.push_back({scale.low, "0"});
  }
  for (int power = top - decades; power <= top; power += stride) {
    const bool catchAll = power == top - decades && std::log10(least) < power;
    scale.ticks.push_back({static_cast<double>(power), (catchAll ? "≤" : "") + shortNumber(std::pow(10, power))});
    if (power == top || 3 * decades > ticks) continue;
    for (const double times : {2, 5})
      scale.ticks.push_back({power + std::log10(times), shortNumber(times * std::pow(10, power))});
  }
  return scale;
}

Scale Scale::between(Range range, int ticks, bool isLog, bool whole) {
  if (!(range.high > range.low)) range.high = range.low + 1;
  if (isLog && range.high <= 0) range = {0.1, 1};
  if (isLog && range.low <= 0) range.low = range.high * 1e-6;
  const bool byDecades = isLog && range.high > 20 * range.low;
  Scale scale =
      byDecades ? logarithmic(range.low, range.high, ticks, false) : linear(range.low, range.high, ticks, whole);
  scale.isLog = isLog;
  scale.isCropped = true;
  scale.low = isLog ? std::log10(range.low) : range.low;
  scale.high = isLog ? std::log10(range.high) : range.high;
  if (isLog && !byDecades) {
    for (Tick& tick : scale.ticks) tick.place = scale.place(tick.place);
  }
  std::erase_if(scale.ticks,
                [&](const Tick& tick) { return std::abs(scale.shareOfPlace(tick.place) - 0.5) > 0.500001; });
  return scale;
}

double Scale::place(double value) const {
  if (isCropped && isLog) return value > 0 ? std::log10(value) : low - 100 * (high - low);
  if (isCropped) return value;
  if (!isLog) return std::clamp(value, low, high);
  return value > 0 ? std::clamp(std::log10(value), floor, high) : low;
}

double Scale::valueAt(double share) const {
  const double at = std::lerp(low, high, share);
  return isLog ? std::pow(10, at) : at;
}

double Scale::widestLabel() const {
  const QFontMetricsF metrics(figureFont(10));
  double widest = 0;
  for (const Tick& tick : ticks) widest = std::max(widest, metrics.horizontalAdvance(tick.label));
  return widest;
}

std::vector<double> smoothed(std::span<const double> values) {
  const int64_t count = std::ssize(values);
  const int64_t reach = std::max<int64_t>(1, count / 80);
  std::vector<long double> sums(count + 1);
  std::vector<int> counts(count + 1);
  for (int64_t i = 0; i < count; ++i) {
    const bool counted = std::isfinite(values[i]);
    sums[i + 1] = sums[i] + (counted ? values[i] : 0);
    counts[i + 1] = counts[i] + (counted ? 1 : 0);
  }
  std::vector<double> means(values.begin(), values.end());
  for (int64_t i = 0; i < count; ++i) {
    const int64_t around = std::min({reach, i, count - 1 - i});
    if (std::isfinite(values[i]))
      means[i] = static_cast<double>((sums[i + around + 1] - sums[i - around]) /
                                     (counts[i + around + 1] - counts[i - around]));
  }
  return means;
}

std::vector<QList<QPointF>> decimate(std::span<const double> x, double firstX, std::span<const double> y, int columns) {
  std::vector<QList<QPointF>> pieces(1);
  const size_t stretch = std::max<size_t>(1, ceilDiv(std::ssize(y), std::max(columns, 1)));
  for (size_t begin = 0; begin < y.size(); begin += stretch) {
    std::array<size_t, 4> kept{};  // First, lowest, highest, last.
    bool any = false;
    bool broken = false;
    for (size_t i = begin; i < std::min(y.size(), begin + stretch); ++i) {
      if (!std::isfinite(y[i])) {
        broken = true;
        continue;
      }
      if (!any) kept.fill(i);
      any = true;
      if (y[i] < y[kept[1]]) kept[1] = i;
      if (y[i] > y[kept[2]]) kept[2] = i;
      kept[3] = i;
    }
    std::ranges::sort(kept);
    for (size_t k = 0; any && k < kept.size(); ++k) {
      if (k == 0 || kept[k] != kept[k - 1])
        pieces.back().append({x.empty() ? firstX + static_cast<double>(kept[k]) : x[kept[k]], y[kept[k]]});
    }
    if (broken && !pieces.back().isEmpty()) pieces.emplace_back();
  }
  if (pieces.back().isEmpty()) pieces.pop_back();
  return pieces;
}

}  // namespace kiln::ui
