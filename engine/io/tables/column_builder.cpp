#include "engine/io/tables/column_builder.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/text.h"

namespace kiln::tables {
namespace {

constexpr size_t mostSpellings = 64;

void noteMark(Layout& layout, const std::string& mark) {
  if (std::ranges::count(layout.gapMarks, mark) == 0) layout.gapMarks.push_back(mark);
}

void clearMarkedWords(Column& column, const std::vector<bool>& marked, Layout& layout) {
  for (size_t code = 0; code < marked.size(); ++code) {
    if (marked[code]) noteMark(layout, column.words[code]);
  }
  for (size_t row = 0; row < column.codes.size(); ++row) {
    if (column.codes[row] < 0 || !marked[column.codes[row]]) continue;
    column.codes[row] = -1;
    column.numbers.set(row, std::nan(""));
  }
}

void clearMarkedNumbers(Column& column, const GapMarks& gaps, Layout& layout) {
  for (const std::string& mark : gaps.own) {
    const std::optional<double> marked = numberIn(mark);
    size_t count = 0;
    for (size_t row = 0; marked && row < column.numbers.size(); ++row) {
      if (column.numbers[row] != *marked) continue;
      column.numbers.set(row, std::nan(""));
      if (column.codeAt(row) >= 0) column.codes[row] = -1;
      ++count;
    }
    if (count == 0) continue;
    noteMark(layout, mark);
    column.notes.push_back(
        fmt::format("in column {}, {} marks {} (data.gaps)", column.name, mark, counted(count, "gap")));
  }
}

/// A -999 far below all other values is hardly a measurement, but only the user knows.
void noteSuspectNumber(Column& column) {
  const double least = column.numbers.summary().least;
  if (std::ranges::count(std::array{-99.9, -99.99, -999.0, -999.9, -999.25, -9999.0, -99999.0}, least) == 0) return;
  const std::vector<double> values = column.numbers.all();
  if (std::ranges::any_of(values, [&](double value) { return value > least && value < least / 2; })) return;
  column.notes.push_back(fmt::format(
      "column {0} holds {1}, which is read as a value; if it marks a gap, set data.gaps={1}", column.name, least));
}

}  // namespace

ColumnBuilder::ColumnBuilder(size_t rowsBefore, size_t rowsExpected, Decimal decimal) : decimal_(decimal) {
  numbers_.reserve(rowsExpected);
  for (size_t row = 0; row < rowsBefore; ++row) numbers_.push(std::nan(""));
}

void ColumnBuilder::keepSpelling(double number, std::string_view text) {
  const bool padded = text.size() > 1 && text[0] == '0' && isDigit(text[1]) && spellings_.size() < 10'000;
  if (!padded && spellings_.size() >= mostSpellings) return;
  spellings_.try_emplace(number, text);
  lastSpelled_ = number;
}

void ColumnBuilder::addOther(const Cell& cell) {
  const std::string_view text = cell.text;
  if (const std::optional<double> number = plainNumber(text, decimal_)) {
    keepSpelling(*number, text);
    numbers_.push(*number);
    return;
  }
  if (!text.empty()) {
    Word& word = words_.try_emplace(std::string(text), Word{static_cast<int32_t>(words_.size())}).first->second;
    (cell.quoted ? word.everQuoted : word.everBare) = true;
    codes_.resize(numbers_.size(), -1);
    codes_.push_back(word.code);
  }
  numbers_.push(std::nan(""));
}

bool ColumnBuilder::quotesItsWords() const {
  const auto isQuoted = [](const auto& entry) { return entry.second.everQuoted; };
  const auto isBareWord = [](const auto& entry) { return entry.second.everBare && !isMissing(entry.first); };
  return std::ranges::any_of(words_, isQuoted) && std::ranges::none_of(words_, isBareWord);
}

void ColumnBuilder::finish(Table& table, size_t index, const GapMarks& gaps, bool holdsWords) && {
  Column& column = table.columns[index];
  column.numbers = std::move(numbers_);
  column.codes = std::move(codes_);
  column.spellings = std::move(spellings_);
  column.words.resize(words_.size());
  for (const auto& [text, word] : words_) column.words[word.code] = text;
  column.numeric = !holdsWords;
  if (!holdsWords && !words_.empty()) readAmounts(table, index, gaps);

  // R leaves NA bare among words in quotes.
  const bool bareMarksGaps = quotesItsWords();
  std::vector<bool> marked(words_.size());
  for (const auto& [text, word] : words_) {
    const bool anyMark = column.numeric || (bareMarksGaps && !word.everQuoted);
    marked[word.code] = anyMark ? gaps.marksANumber(text) : gaps.marksAWord(text);
    if (!marked[word.code] && !column.numeric && gaps.usual &&
        isAmong(text, {"NA", "NaN", "nan", "N/A", "#N/A", "NULL"}))
      column.notes.push_back(
          fmt::format("in column {}, {} is read as a word and not as a gap (data.gaps)", column.name, text));
  }
  clearMarkedWords(column, marked, table.layout);
  clearMarkedNumbers(column, gaps, table.layout);
  if (column.numeric && gaps.usual) noteSuspectNumber(column);
}

}  // namespace kiln::tables
