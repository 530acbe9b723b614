#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/base/fields.h"

/// Text tables, as people, spreadsheets and instruments save them.
namespace kiln::tables {

enum class Separator : uint8_t { Auto, Comma, Semicolon, Tab, Bar, Spaces, None };
enum class Decimal : uint8_t { Auto, Point, Comma };
enum class Headings : uint8_t { Auto, Present, Absent };
enum class DateOrder : uint8_t { Auto, DayFirst, MonthFirst };
enum class TimeUnit : uint8_t { Auto, Nanoseconds, Microseconds, Milliseconds, Seconds, Minutes, Hours, Days };

/// What was left out, filled in, reordered or assumed, a phrase each.
using Notes = std::vector<std::string>;

/// How a table was read. Rows are given as lines of the file, from 1.
struct Layout {
  Separator separator = Separator::Auto;  ///< Auto for an array.
  Decimal decimal = Decimal::Auto;        ///< Auto where no number shows it.
  int headingRow = 0;                     ///< 0 without headings.
  int firstRow = 0;
  int lastRow = 0;
  std::vector<std::string> names{};     ///< Of all columns.
  std::vector<std::string> gapMarks{};  ///< Those that occur.
  DateOrder dates = DateOrder::Auto;    ///< Auto where no date depends on it.
  std::vector<std::string> time{};      ///< No column, one, or a date and a clock.
  TimeUnit timeUnit = TimeUnit::Auto;   ///< Of a time that is a number.
  std::string group{};                  ///< The column that tells series apart.
  double rate = 0;                      ///< Steps per unit, if the rows were read as a series.
  std::string unit{};

  /// Such as "cells between commas, decimal points, headings on line 1, data on lines 2 to 61".
  [[nodiscard]] std::string description() const;
  bool operator==(const Layout&) const = default;
};

/// What overrules the reader. It goes by the file wherever one is Auto, 0 or empty.
struct Options {
  Separator separator = Separator::Auto;
  Decimal decimal = Decimal::Auto;
  Headings headings = Headings::Auto;
  int headingRow = 0;
  int firstRow = 0;
  int lastRow = 0;
  std::string gaps{};
  std::string words{};
  std::string time{};
  TimeUnit timeUnit = TimeUnit::Auto;
  DateOrder dates = DateOrder::Auto;
  std::string group{};
  double rate = 0;
  /// That of the training data, when this file is to be read like it. It decides what the file leaves open.
  std::optional<Layout> precedent{};

  bool operator==(const Options&) const = default;
};

/// The rate also applies to sounds, and the others only to tables.
Fields describe(Options& options, bool isTable = true, bool hasRate = true);
/// Applies texts of the form key=value. Throws InputError.
void assignAll(const Fields& fields, const std::vector<std::string>& overrides);

/// The entries of a setting that lists them between semicolons.
std::vector<std::string> entriesOf(std::string_view list);
/// Such as "100 Hz" and "12 per year".
std::string rateText(double rate, const std::string& unit);

}  // namespace kiln::tables
