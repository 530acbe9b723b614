#include "engine/train/metrics.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"

namespace kiln {

void Metrics::append(const MetricRow& row) {
  for (size_t i = 0; i < columns_.size(); ++i) columns_[i].push_back(row.at(i));
}

const std::vector<double>& Metrics::column(std::string_view name) const {
  static const std::vector<double> none;
  const auto found = std::ranges::find(names_, name);
  return found == names_.end() ? none : columns_[found - names_.begin()];
}

std::optional<double> Metrics::latest(std::string_view name) const {
  const std::vector<double>& values = column(name);
  const auto found = std::find_if(values.rbegin(), values.rend(), [](double value) { return !std::isnan(value); });
  return found == values.rend() ? std::nullopt : std::optional(*found);
}

std::string formatMetricRow(const MetricRow& row) {
  std::string line = fmt::format("{:.0f},{:.4f}", row[iterationColumn], row[secondsColumn]);
  for (size_t i = lossColumn; i < row.size(); ++i) {
    line += !std::isnan(row[i]) ? fmt::format(",{}", static_cast<float>(row[i])) : i == lossColumn ? ",nan" : ",";
  }
  return line + "\n";
}

std::optional<MetricRow> parseMetricRow(std::string_view line, size_t columns) {
  MetricRow row;
  for (const std::string_view cell : split(line, ',')) {
    const std::optional<double> value = trimmed(cell).empty() ? std::nan("") : parseReal(cell);
    if (!value) return std::nullopt;
    row.push_back(*value);
  }
  return row.size() == columns ? std::optional(row) : std::nullopt;
}

}  // namespace kiln
