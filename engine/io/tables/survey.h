#pragma once

#include "engine/io/tables/row_shape.h"

namespace kiln::tables {

/// What a table's first rows show, and the options say, about how to read all of it. It refers to the text.
struct Survey {
  /// Where a column's cells lie within their lines.
  struct Span {
    size_t begin;
    size_t end;
  };

  Layout layout;  ///< As far as the first row of data.
  RowShape shape;
  GapMarks gaps;
  std::vector<std::string> headings{};  ///< Empty where a column has none.
  std::vector<std::string> units{};
  std::vector<std::string_view> above{};  ///< The lines of words above the data, which joined logs repeat.
  std::vector<Span> spans{};              ///< Only if spaces align the columns.
  double statedStep = 0;                  ///< In seconds.
  bool isDoubleSpaced = false;            ///< Whether an empty row follows every row of data.
  Notes notes{};
};

/// Throws InputError.
Survey surveyOf(std::string_view text, const Options& options, const std::string& source);

/// Where a cell lies within its line.
Survey::Span spanOf(const Row& row, size_t column);

}  // namespace kiln::tables
