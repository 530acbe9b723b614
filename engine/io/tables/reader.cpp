#include <fmt/format.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/io/encoding.h"
#include "engine/io/tables/column_builder.h"

namespace kiln::tables {
namespace {

bool namesASum(std::string_view cell) {
  return isAmong(lowerCase(cell), {"total", "totals", "grand total", "sum", "mean", "average"});
}

/// Streams the rows of data into columns, and leaves out the others.
class TableReader {
 public:
  TableReader(std::string_view text, const std::string& source, const Options& options)
      : text_(text), survey_(surveyOf(text, options, source)), table_{source, options, survey_.layout} {
    table_.notes = survey_.notes;
    table_.statedStep = survey_.statedStep;
    for (size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) ++rowsExpected_;
    rowsExpected_ = std::min(rowsExpected_, text.size() / survey_.shape.widest() + 1);
  }

  Table read() && {
    const int last = table_.options.lastRow;
    RowReader reader(text_, survey_.layout.separator);
    for (Row row; reader.next(row) && (last == 0 || row.line <= last);) {
      if (row.line >= survey_.layout.firstRow) take(row);
    }
    if (table_.lines.empty()) table_.refuse("", "has no row of data");
    table_.layout.firstRow = table_.lines.front();
    table_.layout.lastRow = table_.lines.back();
    noteWhatIsLeftOut();
    finishColumns();
    refuseASum();
    findTime(table_);
    return std::move(table_);
  }

 private:
  /// Rows that may be a footer wait until it is known whether data follows.
  void take(Row& row) {
    if (survey_.shape.isComment(row)) {
      ++comments_;
    } else if (std::ranges::count(survey_.above, row.text) > 0) {
      repeats_ += 1 + std::erase_if(waiting_, [&](const Row& other) { return other.filled() > 0 && isRemark(other); });
      waiting_.clear();
    } else if (row.filled() == 0 || (table_.options.lastRow == 0 && isRemark(row))) {
      waiting_.push_back(row);
    } else {
      for (Row& earlier : waiting_) add(earlier);
      waiting_.clear();
      add(row);
    }
  }

  [[nodiscard]] bool isRemark(const Row& row) const {
    const RowShape& shape = survey_.shape;
    if (row.cells.size() == 1 && shape.isTitle(row)) return true;
    if (shape.isWordy(row)) return shape.width() > 1 || !isDigit(row.text[0]);
    return shape.isNamed(row) && (!waiting_.empty() || namesASum(row.at(0)));
  }

  /// An empty row is a gap, unless it only spaces the rows out.
  [[nodiscard]] bool isSpacing(const Row& row) const {
    if (row.filled() > 0) return false;
    return survey_.isDoubleSpaced || (row.cells.size() <= 1 && survey_.layout.separator != Separator::None);
  }

  /// Moves the cells of a short row to the columns that they stand in.
  void align(Row& row) const {
    std::vector<Cell> cells(survey_.spans.size());
    for (size_t index = 0; index < row.cells.size(); ++index) {
      const Survey::Span cell = spanOf(row, index);
      const auto overlaps = [&](const Survey::Span& span) { return span.begin < cell.end && cell.begin < span.end; };
      const auto place = std::ranges::find_if(survey_.spans, overlaps) - survey_.spans.begin();
      if (std::ranges::count_if(survey_.spans, overlaps) != 1 || !cells[place].text.empty()) return;
      cells[place] = row.cells[index];
    }
    row.cells = std::move(cells);
  }

  void checkWidth(const Row& row) {
    const size_t headings = survey_.headings.size();
    const bool tooMany = row.filled() > std::max(headings, survey_.shape.width());
    const bool unplaced = survey_.layout.separator == Separator::Spaces && row.cells.size() < headings;
    if (headings > 0 && (tooMany || unplaced)) {
      table_.refuse("",
                    fmt::format("has {} cells, but there are {} headings; correct it, or use data.separator, "
                                "data.heading_row or data.last_row",
                                row.filled(), headings),
                    row.line);
    }
    const bool odd =
        row.cells.size() < survey_.shape.width() || (headings == 0 && row.filled() > survey_.shape.width());
    if (odd) oddLines_.push_back(row.line);
  }

  void add(Row& row) {
    if (isSpacing(row)) {
      ++blanks_;
      return;
    }
    if (row.hasOpenQuote) table_.refuse("", "has a quote that is never closed", row.line);
    if (row.cells.size() < survey_.spans.size()) align(row);
    checkWidth(row);
    const size_t width = std::max({builders_.size(), row.filled(), survey_.headings.size()});
    if (static_cast<double>(width) * static_cast<double>(table_.lines.size() + 1) > mostCells)
      table_.refuse("", "has more than the limit of 100 million cells");
    while (builders_.size() < width)
      builders_.emplace_back(table_.lines.size(), std::min(rowsExpected_, mostCells / width), survey_.layout.decimal);
    row.cells.resize(width);
    for (size_t column = 0; column < width; ++column) builders_[column].add(row.cells[column]);
    table_.lines.push_back(row.line);
  }

  void noteWhatIsLeftOut() {
    const auto note = [&](size_t count, const char* noun, const char* rest) {
      if (count > 0) table_.notes.push_back(fmt::format("left out {}{}", counted(count, noun), rest));
    };
    note(blanks_, "empty line", "");
    note(comments_, "comment", " among the data");
    note(repeats_, "line", " of headings that come again");
    note(std::ranges::count_if(waiting_, &Row::filled), "line", " below the data (data.last_row)");
    if (oddLines_.empty()) return;
    table_.notes.push_back(
        fmt::format("found {} of another length, first on line {}; what a row lacks at its end is gaps",
                    counted(oddLines_.size(), "row"), oddLines_[0]));
  }

  void finishColumns() {
    survey_.headings.resize(builders_.size());
    survey_.units.resize(builders_.size());
    std::set<std::string> taken;
    for (size_t index = 0; index < builders_.size(); ++index) {
      const std::string& heading = survey_.headings[index];
      std::string name = heading.empty() ? std::to_string(index + 1) : heading;
      if (!taken.insert(name).second) name += fmt::format(" ({})", index + 1);
      table_.layout.names.push_back(name);
      table_.columns.push_back({name, !heading.empty(), survey_.units[index]});
    }
    const std::vector<const Column*> words = table_.listed("data.words", table_.options.words);
    for (size_t index = 0; index < builders_.size(); ++index) {
      const bool holdsWords = std::ranges::count(words, &table_.columns[index]) > 0;
      std::move(builders_[index]).finish(table_, index, survey_.gaps, holdsWords);
    }
    builders_.clear();
    std::ranges::sort(table_.layout.gapMarks);
  }

  void refuseASum() const {
    const Column& first = table_.columns[0];
    const size_t last = table_.rows() - 1;
    if (last < 2 || table_.options.lastRow > 0 || !namesASum(first.text(last))) return;
    if (std::ranges::count(first.codes, first.codeAt(last)) > 1) return;
    table_.refuse(
        "", fmt::format("the row \"{}\" seems to sum up the others; remove it, or set data.last_row", first.text(last)),
        table_.lineOf(last));
  }

  std::string_view text_;
  Survey survey_;
  Table table_;
  size_t rowsExpected_ = 1;
  std::vector<ColumnBuilder> builders_;
  std::vector<Row> waiting_;
  std::vector<int> oddLines_;
  size_t blanks_ = 0;
  size_t comments_ = 0;
  size_t repeats_ = 0;
};

}  // namespace

Table Table::parse(std::string text, const std::string& source, const Options& options) {
  text = toUtf8(std::move(text));
  return TableReader(text, source, options).read();
}

}  // namespace kiln::tables
