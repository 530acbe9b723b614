#include "ui/plots/histogram.h"

#include <QObject>

#include <algorithm>
#include <cmath>

#include "ui/plots/chart.h"
#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

ChartData binned(const QString& name, std::span<const float> values, double low, double high, int bins,
                 bool ofLogarithm) {
  ChartData chart{.title = QObject::tr("Histogram"),
                  .xLabel = name,
                  .series = {{QObject::tr("count"), Hue::Blue, std::vector<double>(bins)}},
                  .logY = true,
                  .bars = true};
  for (int bin = 0; bin < bins; ++bin) {
    const double edge = low + (high - low) * bin / bins;
    chart.categories << shortNumber(ofLogarithm ? std::pow(10, edge) : edge);
  }
  for (const float value : values) {
    const double place = ((ofLogarithm ? std::log10(value) : value) - low) / (high - low) * bins;
    if (!std::isnan(place)) ++chart.series[0].y[static_cast<size_t>(std::clamp(place, 0.0, bins - 1.0))];
  }
  return chart;
}

}  // namespace

FigurePtr histogram(const QString& name, std::span<const float> values, double low, double high, int bins,
                    bool ofLogarithm) {
  return std::make_shared<Chart>(binned(name, values, low, high, bins, ofLogarithm));
}

FigurePtr histogram(const QString& name, std::span<const float> values, const QString& title) {
  const auto [low, high] = std::ranges::minmax(values);
  if (!std::isfinite(high - low)) return nullptr;
  const double least = high > low ? (high - low) / 24.0 : 1;
  const double decade = std::pow(10, std::floor(std::log10(least)));
  const double width = decade * (least > 5 * decade ? 10 : least > 2 * decade ? 5 : least > decade ? 2 : 1);
  const double first = width * std::floor(low / width);
  const int bins = static_cast<int>((high - first) / width) + 1;
  ChartData chart = binned(name, values, first, first + bins * width, bins, false);
  for (int bin = 0; bin < bins; ++bin) chart.categories[bin] = shortNumber(width * std::round(first / width + bin));
  chart.title = title;
  return std::make_shared<Chart>(std::move(chart));
}

}  // namespace kiln::ui
