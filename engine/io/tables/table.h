#pragma once

#include <span>

#include "engine/base/files.h"
#include "engine/io/tables/column.h"

namespace kiln::tables {

inline constexpr int64_t mostCells = 100'000'000;

/// When each row was recorded.
struct TimeAxis {
  std::vector<size_t> columns;
  std::vector<double> values{};  ///< NaN for a row that does not say.
  std::string unit{};            ///< "s", "day", "working day", "month", "year", or the column's name.
  double tick = 0;               ///< What the values are rounded to.
  bool isCalendar = false;       ///< Whether they count whole days or more.
  bool isGuessed = false;        ///< Whether nothing but its even steps says that the column is a time.
  /// These count only if the rows are read as a series.
  std::optional<Problem> fault{};
  Notes notes{};
};

/// Columns of numbers or of words, in the order of the file.
struct Table {
  std::string source;
  Options options{};
  Layout layout{};
  std::vector<Column> columns{};
  std::vector<int> lines{};  ///< Of each row; none for an array.
  std::optional<TimeAxis> time{};
  double statedStep = 0;  ///< The seconds between rows, if the lines above the data give them.
  Notes notes{};

  /// A text table or a .npy array. Throws InputError, naming the place, the cause and the setting that helps.
  static Table read(const Path& path, const Options& options = {});
  static Table parse(std::string text, const std::string& source, const Options& options = {});
  /// From values that lie row after row.
  static Table of(std::span<const double> values, int64_t rows, const std::string& source, const Options& options = {});

  [[nodiscard]] size_t rows() const { return columns.front().numbers.size(); }
  [[nodiscard]] bool hasHeadings() const { return layout.headingRow > 0; }
  [[nodiscard]] int lineOf(size_t row) const { return row < lines.size() ? lines[row] : 0; }
  /// By its heading in any letter case, or by its number. Null if there is none.
  [[nodiscard]] const Column* find(std::string_view name) const;
  /// The same, but throws InputError about this setting.
  [[nodiscard]] const Column& require(const std::string& key, std::string_view name) const;
  /// The columns that a setting lists. A file that is read like another need not have them.
  [[nodiscard]] std::vector<const Column*> listed(const std::string& key, std::string_view list) const;
  [[nodiscard]] bool isTime(const Column& column) const;
  /// A row's time as the file spells it.
  [[nodiscard]] std::string stampOf(size_t row) const;

  [[noreturn]] void refuse(const std::string& key, const std::string& message, int line = 0) const;
};

/// Whether a column's heading says that it holds a time.
bool isCalledTime(const Column& column);
/// Sets the table's time, and its part of the layout.
void findTime(Table& table);

}  // namespace kiln::tables
