#include "engine/data/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "engine/base/error.h"
#include "engine/io/text_rows.h"

namespace kiln::data {
namespace {

using Rows = std::span<const TextRow>;

std::pair<double, std::string> labelKey(const std::string& label) {
  const std::optional<double> number = numberIn(label);
  return number ? std::pair(*number, std::string()) : std::pair(HUGE_VAL, label);
}

/// Those in which most cells that are not gaps hold numbers. The first row is not asked, as it may be the headings.
std::vector<size_t> numericColumns(Rows rows) {
  std::map<size_t, int64_t> lead;
  for (const TextRow& row : rows.subspan(rows.size() > 1 ? 1 : 0)) {
    for (size_t column = 0; column < row.cells.size(); ++column)
      lead[column] += numberIn(row.at(column)) ? 2 : isMissing(row.at(column)) ? 0 : -1;
  }
  std::vector<size_t> columns;
  for (const auto& [column, by] : lead) {
    if (by > 0) columns.push_back(column);
  }
  return columns;
}

/// Numbers can be headings too, such as years or 0, 1, 2, but then they rise.
bool couldBeHeadings(const TextRow& row, const std::vector<size_t>& numeric) {
  std::vector<double> numbers;
  for (const size_t column : numeric) {
    if (const auto number = numberIn(row.at(column))) numbers.push_back(*number);
  }
  return std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
}

/// Whether the first row has a word of its own in each column whose other words repeat.
bool standsOut(Rows rows, const std::vector<size_t>& numeric) {
  bool any = false;
  for (size_t column = 0; column < rows[0].cells.size(); ++column) {
    if (std::ranges::count(numeric, column) > 0) continue;
    std::set<std::string_view> words;
    for (const TextRow& row : rows.subspan(1)) words.insert(row.at(column));
    if (words.contains(rows[0].at(column))) return false;
    any = any || 4 * words.size() < rows.size();
  }
  return any;
}

/// The first row of data, and whether the row before it holds the headings.
std::pair<size_t, bool> findStart(Rows rows, const std::vector<size_t>& numeric) {
  const size_t width = rows[rows.size() / 2].cells.size();
  const auto isTitle = [&](const TextRow& row) { return width > 1 && row.cells.size() == 1 && !numberIn(row.at(0)); };
  const auto isData = [&](const TextRow& row) {
    return !isTitle(row) &&
           (numeric.empty() ||
            std::ranges::any_of(numeric, [&](size_t at) { return numberIn(row.at(at)).has_value(); })) &&
           std::ranges::all_of(numeric, [&](size_t at) { return numberIn(row.at(at)) || isMissing(row.at(at)); });
  };
  auto first = static_cast<size_t>(std::ranges::find_if(rows, isData) - rows.begin());
  const auto holdsNumbers = [&](const TextRow& row) {
    return std::ranges::any_of(numeric, [&](size_t at) { return numberIn(row.at(at)).has_value(); });
  };
  // A damaged first row must be reported, not taken for the headings.
  while (first > 0 && holdsNumbers(rows[first - 1]) &&
         (!couldBeHeadings(rows[first - 1], numeric) || (first > 1 && rows[first - 2].cells.size() == width)))
    --first;
  if (first > 0 && !isTitle(rows[first - 1])) return {first, true};
  const bool headed =
      first < rows.size() && couldBeHeadings(rows[first], numeric) && standsOut(rows.subspan(first), numeric);
  return {first + (headed ? 1 : 0), headed};
}

}  // namespace

bool sameLabel(const std::string& a, const std::string& b) { return a == b || labelKey(a) == labelKey(b); }

std::vector<std::string> sortedLabels(const std::vector<std::string>& labels) {
  std::map<std::pair<double, std::string>, std::string> sorted;
  std::set<std::string_view> seen{""};
  for (const std::string& label : labels) {
    if (seen.insert(label).second) sorted.emplace(labelKey(label), label);
  }
  std::vector<std::string> spellings;
  spellings.reserve(sorted.size());
  for (auto& entry : sorted) spellings.push_back(std::move(entry.second));
  return spellings;
}

std::vector<std::string> Table::Column::distinct() const { return sortedLabels(cells); }

Table Table::parse(std::string text, const std::string& source) {
  const std::vector<TextRow> all = rowsOf(toUtf8(std::move(text)), source);
  const std::vector<size_t> numeric = numericColumns(all);
  const auto [first, headed] = findStart(all, numeric);
  const Rows rows = Rows(all).subspan(first);
  if (rows.empty()) throw InputError(source, "has no row of data");
  const TextRow& widest = *std::ranges::max_element(rows, {}, [](const TextRow& row) { return row.cells.size(); });
  if (headed && widest.cells.size() > all[first - 1].cells.size() &&
      widest.cells.size() > rows[rows.size() / 2].cells.size()) {
    throw InputError(
        {{"", fmt::format("has {} cells, but there are {} headings", widest.cells.size(), all[first - 1].cells.size()),
          source, widest.line}});
  }
  if (static_cast<double>(rows.size()) * static_cast<double>(widest.cells.size()) > 1e8)
    throw InputError(source, "has more than the limit of 100 million cells");

  Table table{.columns = {}, .hasHeadings = headed};
  for (size_t index = 0; index < widest.cells.size(); ++index) {
    Column column{std::string(headed ? all[first - 1].at(index) : ""), {}, {}};
    if (column.name.empty()) column.name = std::to_string(index + 1);
    if (std::ranges::count(table.columns, column.name, &Column::name) > 0)
      column.name += fmt::format(" ({})", index + 1);
    if (std::ranges::binary_search(numeric, index)) column.numbers = readColumn(rows, index, source);
    for (const TextRow& row : rows) {
      // Among words, "NA" or "-" may well be one.
      const bool gap = column.numeric() ? isMissing(row.at(index)) : row.at(index) == "?";
      column.cells.emplace_back(gap ? "" : row.at(index));
    }
    table.columns.push_back(std::move(column));
  }
  return table;
}

Table Table::of(std::span<const double> values, int64_t rows) {
  const int64_t width = std::ssize(values) / rows;
  Table table;
  for (int64_t index = 0; index < width; ++index) {
    Column& column = table.columns.emplace_back(Column{std::to_string(index + 1), {}, {}});
    for (int64_t at = index; at < std::ssize(values); at += width) {
      const double value = values[at];
      const auto narrow = static_cast<float>(value);
      column.numbers.push_back(value);
      column.cells.push_back(std::isnan(value) ? ""
                             : narrow == value ? fmt::format("{}", narrow)
                                               : fmt::format("{}", value));
    }
  }
  return table;
}

const Table::Column* Table::find(std::string_view name) const {
  if (const auto exact = std::ranges::find(columns, name, &Column::name); exact != columns.end()) return &*exact;
  const std::string wanted = lowerCase(trimmed(name));
  const auto found =
      std::ranges::find_if(columns, [&](const Column& column) { return lowerCase(column.name) == wanted; });
  if (found != columns.end()) return &*found;
  const int64_t number = parseInteger(name).value_or(0);
  return number >= 1 && number <= std::ssize(columns) ? &columns[number - 1] : nullptr;
}

}  // namespace kiln::data
