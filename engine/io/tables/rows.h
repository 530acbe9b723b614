#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/io/tables/options.h"

namespace kiln::tables {

struct Cell {
  std::string_view text;  ///< Without its quotes, or spaces around it.
  bool quoted = false;
};

/// It refers to the text that it was read from.
struct Row {
  int line = 0;
  std::string_view text;
  std::vector<Cell> cells;
  bool hasOpenQuote = false;
  std::vector<std::shared_ptr<const std::string>> unescaped;

  [[nodiscard]] std::string_view at(size_t column) const { return column < cells.size() ? cells[column].text : ""; }
  /// The number of cells, without the empty ones at the end.
  [[nodiscard]] size_t filled() const;
};

/// Cuts text into rows, one at a time. A quote within a cell, as in 5", is just a letter. Between spaces, a date and
/// the clock after it are one cell.
class RowReader {
 public:
  RowReader(std::string_view text, Separator separator);
  /// False at the end.
  bool next(Row& row);

 private:
  [[nodiscard]] bool atLineEnd() const { return at_ == text_.size() || text_[at_] == '\n' || text_[at_] == '\r'; }
  void skipSpaces();
  std::string_view takeBare();
  Cell takeQuoted(Row& row);

  std::string_view text_;
  char separator_;
  size_t at_ = 0;
  int line_ = 1;
};

/// The first rows that hold anything: enough to see how a table is laid out.
struct Sample {
  std::vector<Row> rows;
  std::vector<Row> body;  ///< The later ones, which are hardly titles or headings.

  Sample(std::string_view text, Separator separator, const Options& options);
};

/// The separator that gives the most numbers. Throws InputError if "1,5" could be one cell or two.
Separator findSeparator(std::string_view text, const Options& options, const std::string& source);

}  // namespace kiln::tables
