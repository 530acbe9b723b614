#pragma once

#include <array>
#include <unordered_map>

#include "engine/io/tables/survey.h"
#include "engine/io/tables/table.h"

namespace kiln::tables {

/// Takes a column's cells as they are read. Plain numbers become values at once; what any other cell means is decided
/// at the end, once for each spelling, when all of the column is known.
class ColumnBuilder {
 public:
  ColumnBuilder(size_t rowsBefore, size_t rowsExpected, Decimal decimal);

  /// Most cells are a few digits. Those and their power of ten are exact as doubles, so the quotient is rounded
  /// rightly.
  void add(const Cell& cell) {
    static constexpr std::array powers{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    const std::string_view text = cell.text;
    const bool negative = text.starts_with('-');
    const std::string_view digits = text.substr(negative ? 1 : 0);
    if (digits.empty() || digits.size() > powers.size() || !isDigit(digits[0])) return addOther(cell);
    int64_t whole = 0;
    size_t mark = 0;
    for (size_t at = 0; at < digits.size(); ++at) {
      if (isDigit(digits[at]))
        whole = 10 * whole + (digits[at] - '0');
      else if (mark == 0 && digits[at] == (decimal_ == Decimal::Comma ? ',' : '.'))
        mark = at;
      else
        return addOther(cell);
    }
    const double size =
        mark == 0 ? static_cast<double>(whole) : static_cast<double>(whole) / powers[digits.size() - mark - 1];
    const double number = negative ? -size : size;
    if (number != lastSpelled_ && (mark > 0 || (digits[0] == '0' && digits.size() > 1))) keepSpelling(number, text);
    numbers_.push(number);
  }

  void add(double number) { numbers_.push(number); }

  /// Fills in the table's column with this index, and adds the gap marks that occur to the layout.
  void finish(Table& table, size_t index, const GapMarks& gaps, bool holdsWords) &&;

 private:
  struct Word {
    int32_t code;
    bool everQuoted = false;
    bool everBare = false;
  };

  void addOther(const Cell& cell);
  void keepSpelling(double number, std::string_view text);
  [[nodiscard]] bool quotesItsWords() const;

  Numbers numbers_;
  Decimal decimal_;
  double lastSpelled_ = std::nan("");
  std::vector<int32_t> codes_;
  std::unordered_map<std::string, Word> words_;
  std::map<double, std::string> spellings_;
};

/// Decides whether a column holds numbers, and reads those with units or marks for thousands.
void readAmounts(Table& table, size_t index, const GapMarks& gaps);

}  // namespace kiln::tables
