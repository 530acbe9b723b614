#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/tensor/array.h"

namespace kiln::data {

/// Columns of numbers or of words.
struct Table {
  struct Column {
    std::string name;                ///< Its heading, or else its number from 1.
    std::vector<std::string> cells;  ///< As spelled; empty where missing.
    std::vector<double> numbers;     ///< NaN where missing; none at all in a column of words.

    [[nodiscard]] bool numeric() const { return !numbers.empty(); }
    /// Without repeats or gaps, in the order of `sortedLabels`.
    [[nodiscard]] std::vector<std::string> distinct() const;
  };

  std::vector<Column> columns;
  bool hasHeadings = false;

  /// Throws InputError, naming the place and the cause.
  static Table parse(std::string text, const std::string& source);
  /// From values that lie row after row.
  static Table of(std::span<const double> values, int64_t rows);

  [[nodiscard]] size_t rows() const { return columns.front().cells.size(); }
  /// By its heading in any letter case, or by its number. Null if there is none.
  [[nodiscard]] const Column* find(std::string_view name) const;
};

/// Whether two labels name one class, as "1" and "1.0" do.
bool sameLabel(const std::string& a, const std::string& b);
/// One spelling of each label that is not empty: numbers by value, then words by their letters.
std::vector<std::string> sortedLabels(const std::vector<std::string>& labels);

}  // namespace kiln::data
