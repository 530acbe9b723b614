#pragma once

#include <optional>
#include <string>
#include <vector>

namespace kiln {

/// One iteration's numbers, in the order of the run's columns. NaN is a value that was not measured; only a diverged
/// loss is really NaN.
using MetricRow = std::vector<double>;

/// Every run starts with these columns.
inline constexpr size_t iterationColumn = 0;
inline constexpr size_t secondsColumn = 1;
inline constexpr size_t lossColumn = 2;

/// Something that was done to a run, such as a change of rate.
struct RunEvent {
  int iteration;
  std::string text;

  [[nodiscard]] bool isRestart() const { return text.ends_with(": restarted"); }
  bool operator==(const RunEvent&) const = default;
};

/// A run's history, by column.
class Metrics {
 public:
  explicit Metrics(std::vector<std::string> columns = {}) : names_(std::move(columns)), columns_(names_.size()) {}

  void append(const MetricRow& row);
  [[nodiscard]] size_t size() const { return columns_.empty() ? 0 : columns_[0].size(); }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// Empty if there is no such column.
  [[nodiscard]] const std::vector<double>& column(std::string_view name) const;
  /// The latest measured value.
  [[nodiscard]] std::optional<double> latest(std::string_view name) const;

 private:
  std::vector<std::string> names_;
  std::vector<std::vector<double>> columns_;
};

/// A line of metrics.csv, and back. Losses keep every bit.
std::string formatMetricRow(const MetricRow& row);
std::optional<MetricRow> parseMetricRow(std::string_view line, size_t columns);

}  // namespace kiln
