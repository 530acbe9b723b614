#include "engine/io/tables/options.h"

#include <fmt/format.h>

#include <array>

#include "engine/base/text.h"

namespace kiln::tables {
namespace {

constexpr int lastLine = 1'000'000'000;
constexpr const char* byTheFile = "Go by the file";

Fields cellFields(Options& options) {
  return {
      Field::choice({"data.separator", "Separator", "What stands between the cells of a table."}, options.separator,
                    {"auto", "comma", "semicolon", "tab", "bar", "spaces", "none"})
          .worded({byTheFile, "Comma", "Semicolon", "Tab", "Bar", "Spaces", "None: one column"}),
      Field::choice({"data.decimal", "Decimal mark", "The other of point and comma may then mark thousands."},
                    options.decimal, {"auto", "point", "comma"})
          .worded({byTheFile, "Point", "Comma"}),
      Field::choice({"data.headings", "Headings", "Whether a row names the columns."}, options.headings,
                    {"auto", "present", "absent"})
          .worded({byTheFile, "Present", "Absent"}),
      Field::integer({"data.heading_row", "Heading line", "The line that names the columns, from 1. At 0 it is found."},
                     options.headingRow, 0, lastLine)
          .when(options.headings != Headings::Absent),
      Field::integer({"data.first_row", "First line", "The line on which the data begins. At 0 it is found."},
                     options.firstRow, 0, lastLine),
      Field::integer({"data.last_row", "Last line", "The line on which the training data ends. At 0 it is found."},
                     options.lastRow, 0, lastLine),
      Field::text({"data.gaps", "Gap marks",
                   "More words or numbers that mark a missing value, separated by semicolons. With none among them, "
                   "only these and empty cells do."},
                  options.gaps),
      Field::text({"data.words", "Word columns",
                   "Columns that hold names or codes even where they look like numbers, separated by semicolons."},
                  options.words),
  };
}

Fields timeFields(Options& options) {
  const bool timed = lowerCase(options.time) != "none";
  return {
      Field::text({"data.time", "Time column",
                   "The column of time, or a date and a clock separated by a semicolon. With none, the rows are "
                   "taken as they come, as even steps."},
                  options.time),
      Field::choice({"data.time_unit", "Time unit", "What the numbers of the time column count."}, options.timeUnit,
                    {"auto", "ns", "us", "ms", "s", "min", "h", "day"})
          .worded({byTheFile, "Nanoseconds", "Microseconds", "Milliseconds", "Seconds", "Minutes", "Hours", "Days"})
          .when(timed),
      Field::choice({"data.dates", "Dates", "How to read a date such as 01/02/2024."}, options.dates,
                    {"auto", "day_first", "month_first"})
          .worded({byTheFile, "Day first", "Month first"})
          .when(timed),
      Field::text({"data.group", "Group column",
                   "The column that tells series, subjects or sessions apart, or none. It is not an input."},
                  options.group),
  };
}

}  // namespace

Fields describe(Options& options, bool isTable, bool hasRate) {
  Fields fields = cellFields(options);
  for (Field& field : timeFields(options)) fields.push_back(std::move(field));
  for (Field& field : fields) field.applies = field.applies && isTable;
  fields.push_back(Field::real({"data.sample_rate", "Sample rate",
                                "Sounds and timed rows are resampled to this rate, and rows without a time are taken "
                                "to have it. At 0 it is the data's own; for sounds, the lowest among them."},
                               options.rate, 0, 1e6)
                       .in("Hz")
                       .when(hasRate));
  return fields;
}

void assignAll(const Fields& fields, const std::vector<std::string>& overrides) {
  std::vector<std::string> keys;
  for (const Field& field : fields) keys.push_back(field.about.key);
  Problems problems;
  for (const std::string_view text : overrides) {
    const size_t equals = text.find('=');
    const std::string key(trimmed(text.substr(0, equals)));
    const Field* field = findField(fields, key);
    if (equals == std::string_view::npos)
      problems.push_back({key, "must have the form key=value", "--set"});
    else if (!field)
      problems.push_back({key, "is not one of " + joined(keys, ", "), "--set"});
    else if (const auto fault = field->assignText(text.substr(equals + 1)))
      problems.push_back({key, *fault, "--set"});
  }
  if (!problems.empty()) throw InputError(problems);
}

std::vector<std::string> entriesOf(std::string_view list) {
  std::vector<std::string> entries;
  for (const std::string_view entry : split(list, ';')) {
    if (!trimmed(entry).empty()) entries.emplace_back(trimmed(entry));
  }
  return entries;
}

std::string rateText(double rate, const std::string& unit) {
  return unit == "s" ? fmt::format("{:.7g} Hz", rate) : fmt::format("{:.7g} per {}", rate, unit);
}

std::string Layout::description() const {
  constexpr std::array separators{"the columns of an array",
                                  "cells between commas",
                                  "cells between semicolons",
                                  "cells between tabs",
                                  "cells between bars",
                                  "cells between spaces",
                                  "one column"};
  std::vector<std::string> parts{separators.at(static_cast<size_t>(separator))};
  if (decimal != Decimal::Auto) parts.emplace_back(decimal == Decimal::Point ? "decimal points" : "decimal commas");
  if (separator != Separator::Auto) {
    parts.push_back(headingRow > 0 ? fmt::format("headings on line {}", headingRow) : "no headings");
    parts.push_back(fmt::format("data on lines {} to {}", firstRow, lastRow));
  }
  if (!gapMarks.empty()) parts.push_back("gaps marked " + joined(gapMarks, " "));
  if (!time.empty()) parts.push_back("time in column " + joined(time, " and "));
  if (dates != DateOrder::Auto) parts.emplace_back(dates == DateOrder::DayFirst ? "days first" : "months first");
  if (rate > 0) parts.push_back("a rate of " + rateText(rate, unit));
  if (!group.empty()) parts.push_back("groups in column " + group);
  return joined(parts, ", ");
}

}  // namespace kiln::tables
