#pragma once

#include <set>
#include <span>

#include "engine/io/tables/cells.h"
#include "engine/io/tables/rows.h"

namespace kiln::tables {

enum class Kind : uint8_t { Gap, Word, Number, Amount, Stamp };

/// What a table's rows of data look like, so that other rows can be told from them.
class RowShape {
 public:
  /// Among the columns of numbers and stamps, how many cells hold one, and how many a word. A word that its column
  /// is known to hold counts as a value.
  struct Fit {
    int values = 0;
    int words = 0;
  };

  RowShape(std::span<const Row> body, GapMarks gaps);

  [[nodiscard]] size_t width() const { return width_; }
  [[nodiscard]] size_t widest() const { return kinds_.size(); }
  [[nodiscard]] Kind kindOf(std::string_view cell) const;
  [[nodiscard]] bool holdsValues(size_t column) const { return column < widest() && kinds_[column] > Kind::Word; }
  [[nodiscard]] Fit fit(const Row& row) const;

  /// A # also starts a spreadsheet's error, a colour and a serial number.
  [[nodiscard]] bool isComment(const Row& row) const;
  [[nodiscard]] bool isTitle(const Row& row) const;
  /// Whether it has words where the data has values, and no value.
  [[nodiscard]] bool isWordy(const Row& row) const;
  /// Whether it starts with a name where the data has a value, as "Probe,10" does.
  [[nodiscard]] bool isNamed(const Row& row) const;
  [[nodiscard]] bool isData(const Row& row) const;

 private:
  [[nodiscard]] bool suits(size_t column, Kind kind) const;

  GapMarks gaps_;
  size_t width_ = 1;
  std::vector<Kind> kinds_;
  std::vector<std::set<std::string, std::less<>>> vocabulary_;
};

}  // namespace kiln::tables
