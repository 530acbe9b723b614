#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/io/series.h"

namespace kiln {
namespace {

struct Row {
  int line;
  std::vector<std::string> cells;

  [[nodiscard]] std::string_view at(size_t column) const { return column < cells.size() ? trimmed(cells[column]) : ""; }
};

std::string toUtf8(std::string text) {
  if (text.starts_with("\xef\xbb\xbf")) return text.substr(3);
  const bool little = text.starts_with("\xff\xfe");
  if (!little && !text.starts_with("\xfe\xff")) return text;
  std::string narrow;
  for (size_t at = 2; at + 1 < text.size(); at += 2) {
    uint32_t code =
        static_cast<uint8_t>(text[at + (little ? 1 : 0)]) << 8 | static_cast<uint8_t>(text[at + (little ? 0 : 1)]);
    if (code >> 11 == 0x1b) code = 0xfffd;  // Half of a pair, which can only be part of a name.
    const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : 2;
    narrow += static_cast<char>((more == 0 ? 0 : more == 1 ? 0xc0 : 0xe0) | code >> (6 * more));
    for (int i = more - 1; i >= 0; --i) narrow += static_cast<char>(0x80 | (code >> (6 * i) & 0x3f));
  }
  return narrow;
}

std::optional<double> numberIn(std::string_view cell) {
  std::string text(cell);
  std::ranges::replace(text, ',', '.');
  if (text.starts_with("−")) text.replace(0, 3, "-");
  const std::optional<double> value = parseReal(text);
  return value && std::isfinite(static_cast<float>(*value)) ? value : std::nullopt;
}

bool isMissing(std::string_view cell) {
  return std::ranges::count(std::array{"", "?", "-", "na", "n/a", "#n/a", "nan", "null"}, lowerCase(cell)) > 0;
}

/// Without the rows that hold nothing.
std::vector<Row> splitRows(std::string_view text, char separator) {
  std::vector<Row> rows;
  Row row{1, {""}};
  int line = 1;
  bool quoted = false;
  for (size_t at = 0; at <= text.size(); ++at) {
    const char letter = at < text.size() ? text[at] : '\n';
    const bool ends = letter == '\n' || (letter == '\r' && text.substr(at + 1, 1) != "\n");
    line += ends ? 1 : 0;
    if (letter == '"') {
      quoted = !quoted;
    } else if ((ends && !quoted) || at == text.size()) {
      while (!row.cells.empty() && trimmed(row.cells.back()).empty()) row.cells.pop_back();
      if (!row.cells.empty() && !row.at(0).starts_with('#')) rows.push_back(std::move(row));
      row = {line, {""}};
    } else if (letter != separator || quoted) {
      row.cells.back() += letter;
    } else if (separator != ' ' || !row.cells.back().empty()) {
      row.cells.emplace_back();
    }
  }
  return rows;
}

/// Judged by a line in the middle, which is neither a title nor a footer.
std::vector<Row> rowsOf(std::string_view text, const std::string& source) {
  const std::vector<Row> lines = splitRows(text, '\0');
  if (lines.empty()) throw InputError(source, "is empty");
  const std::string& sample = lines[lines.size() / 2].cells[0];
  for (const char separator : {'\t', ';'}) {
    if (sample.find(separator) != std::string::npos) return splitRows(text, separator);
  }
  const std::vector<std::string> words = splitRows(sample, ' ').at(0).cells;
  if (words.size() > 1 &&
      std::ranges::all_of(words, [](const std::string& word) { return numberIn(word) && !word.ends_with(','); }))
    return splitRows(text, ' ');

  // "1,5" on every line is two columns, or one with decimal commas. A heading tells which, or else a first column that
  // counts up.
  std::vector<Row> rows = splitRows(text, ',');
  const auto isNumber = [](const Row& line) { return numberIn(line.at(0)).has_value(); };
  const auto first = std::ranges::find_if(lines, isNumber);
  if (first == lines.end() || !std::all_of(first, lines.end(), isNumber)) return rows;
  if (first != lines.begin()) return std::prev(first)->at(0).find(',') == std::string_view::npos ? lines : rows;
  const auto fails = [](const Row& a, const Row& b) { return !(numberIn(a.at(0)) < numberIn(b.at(0))); };
  if (sample.find(',') != std::string::npos && std::ranges::adjacent_find(rows, fails) != rows.end()) {
    throw InputError(source, fmt::format("\"{}\" could be one number or two; add a heading for each column", sample));
  }
  return rows;
}

/// Missing values are NaN.
std::vector<double> readColumn(std::span<const Row> rows, size_t column, const std::string& source) {
  std::vector<double> values;
  const Row* grouped = nullptr;
  bool decimalCommas = false;
  for (const Row& row : rows) {
    const std::string_view cell = row.at(column);
    if (!numberIn(cell) && !isMissing(cell))
      throw InputError({{"", fmt::format("\"{}\" in column {} is not a number", cell, column + 1), source, row.line}});
    values.push_back(numberIn(cell).value_or(std::nan("")));
    const size_t comma = cell.find(',');
    if (comma == std::string_view::npos) continue;
    if (comma + 4 == cell.size() && std::abs(values.back()) >= 1)
      grouped = &row;
    else
      decimalCommas = true;
  }
  if (grouped && !decimalCommas) {
    throw InputError(
        {{"",
          fmt::format("the comma in \"{}\" could mark decimals or thousands; save the numbers with a decimal point",
                      grouped->at(column)),
          source, grouped->line}});
  }
  return values;
}

Recording::Channel filled(std::string name, const std::vector<double>& values) {
  Recording::Channel channel{std::move(name), {values.begin(), values.end()}};
  const auto known = [&](int64_t at) { return at >= 0 && at < std::ssize(values); };
  for (int64_t before = -1, after = 0; after <= std::ssize(values); ++after) {
    if (known(after) && std::isnan(values[after])) continue;
    for (int64_t at = before + 1; at < after; ++at, ++channel.filledGaps) {
      const double share = static_cast<double>(at - before) / static_cast<double>(after - before);
      channel.values[at] = static_cast<float>(
          std::lerp(values[known(before) ? before : after], values[known(after) ? after : before], share));
    }
    before = after;
  }
  return channel;
}

}  // namespace

Recording parseTable(std::string text, const std::string& source) {
  const std::vector<Row> all = rowsOf(toUtf8(std::move(text)), source);
  std::map<size_t, size_t> numbers;
  for (const Row& row : all) {
    for (size_t column = 0; column < row.cells.size(); ++column) numbers[column] += numberIn(row.at(column)) ? 1 : 0;
  }
  std::erase_if(numbers, [&](const auto& entry) { return entry.second < 2 || 3 * entry.second < all.size(); });
  if (numbers.empty()) throw InputError(source, "has no column of numbers");
  // The data start where every column of numbers holds one or a gap, and not all of them a gap.
  const auto hasNumber = [&](const Row& row) {
    return std::ranges::any_of(numbers, [&](const auto& entry) { return numberIn(row.at(entry.first)).has_value(); });
  };
  auto first = std::ranges::find_if(all, [&](const Row& row) {
    return hasNumber(row) && std::ranges::all_of(numbers, [&](const auto& entry) {
             return numberIn(row.at(entry.first)) || isMissing(row.at(entry.first));
           });
  });
  // A damaged first row must be reported, not taken for the headings.
  while (first - all.begin() > 1 && hasNumber(*std::prev(first))) --first;
  if (all.end() - first < 2) throw InputError(source, "has fewer than two rows of numbers");

  Recording table;
  bool timed = false;
  for (const auto& [column, count] : numbers) {
    const std::string_view heading = first == all.begin() ? "" : std::prev(first)->at(column);
    const std::string name = heading.empty() ? std::to_string(column + 1) : std::string(heading);
    const std::vector<double> values = readColumn({first, all.end()}, column, source);
    if (std::ranges::all_of(values, [](double value) { return std::isnan(value); })) continue;
    const double spacing = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
    const auto uneven = [&](double a, double b) { return !(std::abs(b - a - spacing) < 0.05 * spacing); };
    const bool spare = !table.channels.empty() || column != numbers.rbegin()->first;
    if (!timed && spare && (column == 0 || values.size() > 3) &&
        std::ranges::adjacent_find(values, uneven) == values.end()) {
      timed = true;
      table.rate = 1 / spacing;
      table.start = values.front();
      table.unit = heading.empty() ? "time unit" : lowerCase(name);
    } else {
      table.channels.push_back(filled(name, values));
    }
  }
  if (table.channels.empty()) throw InputError(source, "has a time column but no values");
  table.usual = table.channels.size() - 1;
  return table;
}

}  // namespace kiln
