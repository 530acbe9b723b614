#pragma once

#include <unordered_map>

#include "engine/io/tables/survey.h"
#include "engine/io/tables/table.h"

namespace kiln::tables {

/// Takes a column's cells as they are read. Plain numbers become values at once; what any other cell means is decided
/// at the end, once for each spelling, when all of the column is known.
class ColumnBuilder {
 public:
  ColumnBuilder(size_t rowsBefore, size_t rowsExpected, Decimal decimal);

  void add(const Cell& cell) {
    const std::string_view text = cell.text;
    if (text.empty() || text.size() > 9 || (text[0] == '0' && text.size() > 1)) return addOther(cell);
    int whole = 0;
    for (const char letter : text) {
      if (!isDigit(letter)) return addOther(cell);
      whole = 10 * whole + (letter - '0');
    }
    numbers_.push(whole);
  }

  /// Fills in the table's column with this index, and adds the gap marks that occur to the layout.
  void finish(Table& table, size_t index, const GapMarks& gaps, bool holdsWords) &&;

 private:
  struct Word {
    int32_t code;
    bool everQuoted = false;
    bool everBare = false;
  };

  void addOther(const Cell& cell);
  [[nodiscard]] bool quotesItsWords() const;

  Numbers numbers_;
  Decimal decimal_;
  std::vector<int32_t> codes_;
  std::unordered_map<std::string, Word> words_;
  std::map<double, std::string> spellings_;
};

/// Decides whether a column holds numbers, and reads those with units or marks for thousands.
void readAmounts(Table& table, size_t index, const GapMarks& gaps);

}  // namespace kiln::tables
