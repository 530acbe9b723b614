#include "engine/io/tables/survey.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/io/tables/head.h"

namespace kiln::tables {
namespace {

void findDecimal(Survey& survey, std::span<const Row> rows, const Options& options) {
  Decimal& decimal = survey.layout.decimal;
  decimal = options.decimal;
  if (decimal != Decimal::Auto) return;
  int64_t points = 0;
  int64_t commas = 0;
  std::string_view doubtful;
  for (const Row& row : rows) {
    for (const Cell& cell : row.cells) {
      if (cell.text.find_first_of(".,") == std::string_view::npos) continue;
      const std::optional<Amount> amount = Amount::in(cell.text);
      if (!amount) continue;
      const Decimal shown = amount->markShown();
      points += shown == Decimal::Point ? 1 : 0;
      commas += shown == Decimal::Comma ? 1 : 0;
      if (shown == Decimal::Auto && cell.text.find('.') != std::string_view::npos) doubtful = cell.text;
    }
  }
  if (points + commas > 0)
    decimal = commas > points ? Decimal::Comma : Decimal::Point;
  else if (options.precedent && options.precedent->separator == survey.layout.separator)
    decimal = options.precedent->decimal;
  if (decimal == Decimal::Auto && !doubtful.empty() && survey.layout.separator == Separator::Semicolon)
    survey.notes.push_back(fmt::format("the point in {} is taken as a decimal mark (data.decimal)", doubtful));
}

std::vector<std::string> textsOf(const Row& row) {
  std::vector<std::string> texts;
  for (size_t column = 0; column < row.filled(); ++column) texts.emplace_back(row.at(column));
  return texts;
}

/// Between spaces, a heading may hold a space itself, as "Time (s)" does.
void joinSpacedHeadings(std::vector<std::string>& names, const Row& row, const Sample& sample, const RowShape& shape) {
  const size_t skipped = row.filled() - names.size();
  std::vector<std::string> byWideSpaces;
  std::vector<std::string> byBrackets;
  for (size_t index = 0; index < names.size(); ++index) {
    const auto add = [&](std::vector<std::string>& list, bool continues) {
      if (index > 0 && continues)
        list.back() += " " + names[index];
      else
        list.push_back(names[index]);
    };
    const size_t column = index + skipped;
    add(byWideSpaces, index > 0 && spanOf(row, column).begin == spanOf(row, column - 1).end + 1);
    add(byBrackets, names[index].find_first_of("([") == 0);
  }
  names = byWideSpaces.size() == shape.widest() ? byWideSpaces : byBrackets;
  for (size_t column = 0; column + 1 < names.size() && names.size() > shape.widest(); ++column) {
    if (sample.body[0].at(column).find(' ') == std::string_view::npos) continue;
    names[column] += " " + names[column + 1];
    names.erase(names.begin() + static_cast<int64_t>(column) + 1);
  }
}

/// R writes no heading over the names of its rows.
bool startsWithRowNames(const std::vector<std::string>& names, const Row& row, const Sample& sample) {
  if (names.empty() || row.cells.size() > names.size()) return false;
  std::set<std::string_view> seen;
  return std::ranges::all_of(sample.body, [&](const Row& other) {
    const bool isName = other.cells[0].quoted || parseInteger(other.at(0)) || !numberIn(other.at(0));
    return other.filled() == names.size() + 1 && isName && seen.insert(other.at(0)).second;
  });
}

void readHeadings(Survey& survey, const Sample& sample, const Head& head, const Options& options) {
  const Row& row = sample.rows[*head.headings];
  const bool commented = survey.shape.isComment(row);
  const bool spaced = survey.layout.separator == Separator::Spaces;
  std::vector<std::string> names = textsOf(row);
  if (commented && spaced && names[0] == "#" && names.size() > survey.shape.widest())
    names.erase(names.begin());
  else if (commented && names[0].size() > 1)
    names[0] = trimmed(names[0].substr(1));
  if (spaced && names.size() > survey.shape.widest()) joinSpacedHeadings(names, row, sample, survey.shape);
  if (!commented && startsWithRowNames(names, row, sample)) {
    names.insert(names.begin(), "");
    survey.notes.emplace_back("the headings are one too few, so the first column is taken to name the rows");
  }
  const bool stated = options.headingRow > 0 || options.headings == Headings::Present;
  if ((commented || spaced) && !stated && names.size() != survey.shape.widest()) return;
  // Under several rows of headings, pandas names the index in a row of its own.
  const Row& last = sample.rows[head.data - 1];
  if (&last != &row && last.filled() == 1 && last.cells.size() == row.cells.size() && names.size() > 1)
    names[0] = last.at(0);
  survey.headings = std::move(names);
  survey.layout.headingRow = row.line;
  if (head.units) survey.units = textsOf(sample.rows[*head.units]);
}

std::vector<Survey::Span> alignedSpans(std::span<const Row> rows, size_t width) {
  std::vector<Survey::Span> spans(width, {std::string_view::npos, 0});
  for (const Row& row : rows) {
    if (row.cells.size() != width || !row.unescaped.empty()) continue;
    for (size_t column = 0; column < width; ++column) {
      const Survey::Span span = spanOf(row, column);
      spans[column] = {std::min(spans[column].begin, span.begin), std::max(spans[column].end, span.end)};
    }
  }
  const auto touch = [](const Survey::Span& left, const Survey::Span& right) { return left.end >= right.begin; };
  const auto isPadded = [](const Row& row) { return row.text.find("  ") != std::string_view::npos; };
  if (std::ranges::adjacent_find(spans, touch) != spans.end() || std::ranges::none_of(rows, isPadded)) return {};
  return spans;
}

void readPreamble(Survey& survey, std::span<const Row> rows, const Options& options) {
  const Preamble preamble(rows);
  survey.statedStep = preamble.step;
  if (survey.gaps.usual)
    survey.gaps.own.insert(survey.gaps.own.end(), preamble.gapMarks.begin(), preamble.gapMarks.end());
  for (const Row& row : rows.last(std::min<size_t>(rows.size(), 50))) {
    if (std::ranges::any_of(row.text, isLetter) && (row.line == survey.layout.headingRow || !survey.shape.isData(row)))
      survey.above.push_back(row.text);
  }
  const size_t lines = options.firstRow > 0 ? options.firstRow - 1 : rows.size();
  const size_t skipped = lines - (survey.layout.headingRow > 0 ? 1 : 0);
  if (skipped > 0) {
    survey.notes.push_back(
        fmt::format("left out {} above the data (data.heading_row, data.first_row)", counted(skipped, "line")));
  }
}

}  // namespace

Survey::Span spanOf(const Row& row, size_t column) {
  if (!row.unescaped.empty() || row.at(column).empty()) return {0, 0};
  const auto begin = static_cast<size_t>(row.at(column).data() - row.text.data());
  return {begin, begin + row.at(column).size()};
}

Survey surveyOf(std::string_view text, const Options& options, const std::string& source) {
  const Separator separator = findSeparator(text, options, source);
  const Sample sample(text, separator, options);
  const auto refuseAsEmpty = [&] {
    const char* key = options.firstRow > 0     ? "data.first_row"
                      : options.headingRow > 0 ? "data.heading_row"
                      : options.lastRow > 0    ? "data.last_row"
                                               : "";
    throw InputError({{key, trimmed(text).empty() ? "is empty" : "has no row of data", source}});
  };
  if (sample.body.empty()) refuseAsEmpty();
  Survey survey{{.separator = separator}, RowShape(sample.body, GapMarks(options)), GapMarks(options)};
  const Head head = findHead(sample, survey.shape, options, survey.notes);
  if (head.data >= sample.rows.size()) refuseAsEmpty();
  if (head.headings) readHeadings(survey, sample, head, options);
  const std::span<const Row> rows = sample.rows;
  survey.layout.firstRow = options.firstRow > 0 ? options.firstRow : rows[head.data].line;
  // Predictions must line up with the rows, even if the first is empty.
  if (options.precedent && options.firstRow == 0 && head.headings && separator != Separator::None)
    survey.layout.firstRow = rows[head.data - 1].line + 1;
  readPreamble(survey, rows.first(head.data), options);
  const std::span<const Row> data = rows.subspan(head.data);
  const auto adjoin = [](const Row& row, const Row& next) { return next.line == row.line + 1; };
  survey.isDoubleSpaced = data.size() > 3 && std::ranges::adjacent_find(data, adjoin) == data.end();
  findDecimal(survey, data, options);
  if (separator == Separator::Spaces) survey.spans = alignedSpans(data, survey.shape.widest());
  return survey;
}

}  // namespace kiln::tables
