#include "engine/io/text_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/base/error.h"

namespace kiln {
namespace {

/// A # also starts a spreadsheet's error, a colour, a serial number, and by itself the heading of those.
bool isComment(const TextRow& row) {
  const std::string_view cell = row.at(0).substr(0, row.at(0).find_first_of(",;\t"));
  if (!cell.starts_with('#')) return false;
  if (cell.size() == 1) return row.cells.size() == 1 && row.at(0).size() == 1;
  const auto consistsOf = [&](const char* letters) {
    return cell.find_first_not_of(letters, 1) == std::string_view::npos;
  };
  constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?"};
  return std::ranges::count(errors, cell) == 0 && !consistsOf("0123456789") &&
         !(cell.size() == 7 && consistsOf("0123456789abcdefABCDEF"));
}

/// With this separator, each line is one cell.
constexpr char wholeLines = '\0';

/// Without the rows that hold nothing. A quote within a cell, as in 5", is just a letter.
std::vector<TextRow> splitRows(std::string_view text, char separator, const std::string& source) {
  std::vector<TextRow> rows;
  TextRow row{1, {""}};
  int line = 1;
  bool quoted = false;
  for (size_t at = 0; at <= text.size(); ++at) {
    const char letter = at < text.size() ? text[at] : '\n';
    const bool ends = letter == '\n' || (letter == '\r' && text.substr(at + 1, 1) != "\n");
    line += ends ? 1 : 0;
    std::string& cell = row.cells.back();
    const auto startsCell = [&] {
      if (row.cells[0].starts_with("# ")) return false;
      return trimmed(cell).empty() ||
             (separator == wholeLines && std::string_view(",;\t ").find(cell.back()) != std::string_view::npos);
    };
    if (quoted && at == text.size()) throw InputError({{"", "has a quote that is never closed", source, row.line}});
    if (quoted && text.substr(at, 2) == "\"\"") {
      cell += text[at++];
    } else if (letter == '"' && (quoted || startsCell())) {
      quoted = !quoted;
    } else if (quoted) {
      cell += separator == wholeLines && (letter == ';' || letter == '\t') ? ' ' : letter;
    } else if (ends) {
      while (!row.cells.empty() && trimmed(row.cells.back()).empty()) row.cells.pop_back();
      if (!row.cells.empty() && !(isComment(row) || (separator == ' ' && row.at(0) == "#")))
        rows.push_back(std::move(row));
      row = {line, {""}};
    } else if (letter != separator || separator == wholeLines) {
      cell += letter;
    } else if (separator != ' ' || !cell.empty()) {
      row.cells.emplace_back();
    }
  }
  if (rows.empty()) throw InputError(source, "is empty");
  return rows;
}

}  // namespace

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

namespace {

/// The separator is judged by a line in the middle, which is neither a title nor a footer.
std::vector<TextRow> splitAsItSeems(std::string_view text, const std::string& source) {
  const std::vector<TextRow> lines = splitRows(text, wholeLines, source);
  const std::string& sample = lines[lines.size() / 2].cells[0];
  for (const char separator : {'\t', ';'}) {
    if (sample.find(separator) != std::string::npos) return splitRows(text, separator, source);
  }
  std::vector<std::string_view> words = split(trimmed(sample), ' ');
  std::erase(words, "");
  const auto numbers =
      std::ranges::count_if(words, [](std::string_view word) { return numberIn(word) && !word.ends_with(','); });
  if (words.size() > 1 && (numbers == std::ssize(words) || (numbers > 0 && sample.find(',') == std::string::npos)))
    return splitRows(text, ' ', source);

  // "1,5" on every line is two columns, or one with decimal commas. A heading tells which, or else a first column that
  // counts up.
  std::vector<TextRow> rows = splitRows(text, ',', source);
  const auto isNumber = [](const TextRow& line) { return numberIn(line.at(0)).has_value(); };
  const auto first = std::ranges::find_if(lines, isNumber);
  if (first == lines.end() || !std::all_of(first, lines.end(), isNumber)) return rows;
  if (first != lines.begin()) return std::prev(first)->at(0).find(',') == std::string_view::npos ? lines : rows;
  const auto fails = [](const TextRow& a, const TextRow& b) { return !(numberIn(a.at(0)) < numberIn(b.at(0))); };
  if (sample.find(',') != std::string::npos && std::ranges::adjacent_find(rows, fails) != rows.end()) {
    throw InputError(source, fmt::format("\"{}\" could be one number or two; add a heading for each column", sample));
  }
  return rows;
}

}  // namespace

std::vector<TextRow> rowsOf(std::string_view text, const std::string& source) {
  std::vector<TextRow> rows = splitAsItSeems(text, source);
  const std::string_view name = rows.back().at(0);
  constexpr std::array summaries{"total", "totals", "grand total", "sum", "mean", "average"};
  if (rows.size() > 2 && std::ranges::count(summaries, lowerCase(name)) > 0 &&
      std::ranges::count(rows, name, [](const TextRow& row) { return row.at(0); }) == 1)
    throw InputError(
        {{"", fmt::format("the row \"{}\" seems to sum up the others; remove it", name), source, rows.back().line}});
  return rows;
}

std::vector<double> readColumn(std::span<const TextRow> rows, size_t column, const std::string& source) {
  std::vector<double> values;
  const TextRow* grouped = nullptr;
  bool decimalCommas = false;
  for (const TextRow& row : rows) {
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

int fillGaps(std::span<float> values) {
  const auto known = [&](int64_t at) { return at >= 0 && at < std::ssize(values); };
  int filled = 0;
  for (int64_t before = -1, after = 0; after <= std::ssize(values); ++after) {
    if (known(after) && std::isnan(values[after])) continue;
    for (int64_t at = before + 1; at < after && (known(before) || known(after)); ++at, ++filled) {
      const float share = static_cast<float>(at - before) / static_cast<float>(after - before);
      values[at] = std::lerp(values[known(before) ? before : after], values[known(after) ? after : before], share);
    }
    before = after;
  }
  return filled;
}

}  // namespace kiln
