#include <fmt/format.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/io/tables/column_builder.h"

namespace kiln::tables {
namespace {

/// One spelling in a column, other than a plain number.
struct Spelling {
  size_t rows = 0;
  size_t firstRow = 0;
  bool isGap = false;
  std::optional<Amount> amount;
  std::optional<double> value;
};

std::vector<Spelling> spellingsOf(const Column& column, const GapMarks& gaps) {
  std::vector<Spelling> spellings(column.words.size());
  for (size_t row = 0; row < column.codes.size(); ++row) {
    if (column.codes[row] < 0) continue;
    Spelling& spelling = spellings[column.codes[row]];
    if (spelling.rows == 0) spelling.firstRow = row;
    ++spelling.rows;
  }
  for (size_t code = 0; code < spellings.size(); ++code) {
    spellings[code].isGap = gaps.marksANumber(column.words[code]);
    if (!spellings[code].isGap) spellings[code].amount = Amount::in(column.words[code]);
  }
  return spellings;
}

/// The unit that every amount has, if most cells have it.
std::string commonUnit(const std::vector<Spelling>& spellings, size_t plain) {
  std::map<std::string, size_t> rows{{"", plain}};
  for (const Spelling& spelling : spellings) {
    if (spelling.amount) rows[spelling.amount->unit] += spelling.rows;
  }
  const auto& [unit, count] = *rows.rbegin();
  return rows.size() == 2 && count > rows[""] ? unit : "";
}

/// The file's, unless the column's own numbers show only the other.
Decimal markOf(const std::vector<Spelling>& spellings, const Table& table) {
  if (table.options.decimal != Decimal::Auto) return table.options.decimal;
  std::set<Decimal> shown;
  for (const Spelling& spelling : spellings) {
    if (spelling.amount) shown.insert(spelling.amount->markShown());
  }
  shown.erase(Decimal::Auto);
  return shown.size() == 1 ? *shown.begin() : table.layout.decimal;
}

/// Many different codes such as K114 are no slips of the hand.
bool areCodes(const std::vector<const Spelling*>& strays, const Column& column) {
  const auto hasLetter = [&](const Spelling* stray) {
    return std::ranges::any_of(column.text(stray->firstRow), isLetter);
  };
  return strays.size() >= 5 && 20 * strays.size() >= column.numbers.size() && std::ranges::all_of(strays, hasLetter);
}

void noteAmounts(Table& table, Column& column, const std::vector<Spelling>& spellings, Decimal mark) {
  const char thousands = mark == Decimal::Comma ? '.' : ',';
  const auto grouped = std::ranges::find_if(spellings, [&](const Spelling& spelling) {
    return spelling.value && spelling.amount->digits.find(thousands) != std::string::npos;
  });
  if (grouped == spellings.end()) return;
  const std::string cell = column.text(grouped->firstRow);
  if (mark == Decimal::Auto && grouped->amount->isAmbiguous()) {
    column.fault = {"data.decimal", fmt::format("the comma in \"{}\" could mark decimals or thousands", cell),
                    table.source, table.lineOf(grouped->firstRow)};
  } else {
    column.notes.push_back(
        fmt::format("in column {}, {} is read as {} (data.decimal)", column.name, cell, *grouped->value));
  }
}

}  // namespace

void readAmounts(Table& table, size_t index, const GapMarks& gaps) {
  Column& column = table.columns[index];
  std::vector<Spelling> spellings = spellingsOf(column, gaps);
  size_t numbers = column.numbers.size() - column.numbers.summary().missing;
  const std::string unit = commonUnit(spellings, numbers);
  const Decimal mark = markOf(spellings, table);
  std::vector<const Spelling*> strays;
  size_t words = 0;
  for (Spelling& spelling : spellings) {
    if (spelling.amount && isAmong(spelling.amount->unit, {"", unit})) spelling.value = spelling.amount->value(mark);
    if (spelling.isGap) continue;
    (spelling.value ? numbers : words) += spelling.rows;
    if (!spelling.value) strays.push_back(&spelling);
  }
  column.numeric = words == 0 || (2 * numbers > words && !areCodes(strays, column));
  if (!column.numeric) {
    if (numbers > 0)
      column.notes.push_back(fmt::format("column {} has {} among words, and all are read as words", column.name,
                                         counted(numbers, "number")));
    return;
  }
  for (size_t row = 0; row < column.codes.size(); ++row) {
    if (column.codes[row] >= 0) column.numbers.set(row, spellings[column.codes[row]].value.value_or(std::nan("")));
  }
  if (!unit.empty()) {
    column.unit = unit;
    column.notes.push_back(fmt::format("column {} is read as numbers in {} (data.words)", column.name, unit));
  }
  noteAmounts(table, column, spellings, mark);
  if (strays.empty()) return;
  const size_t row = strays[0]->firstRow;
  column.fault = {"",
                  fmt::format("\"{}\" in column {} is not a number; correct it, or use data.gaps, data.words or "
                              "data.ignore",
                              column.text(row).substr(0, 60), index + 1),
                  table.source, table.lineOf(row)};
}

}  // namespace kiln::tables
