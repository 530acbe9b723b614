#include "engine/io/tables/head.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"

namespace kiln::tables {
namespace {

class HeadFinder {
 public:
  HeadFinder(const Sample& sample, const RowShape& shape) : rows_(sample.rows), body_(sample.body), shape_(shape) {}

  [[nodiscard]] Head find(Notes& notes) const {
    const size_t first = firstData();
    // A damaged first row must be reported, not taken for the headings.
    size_t top = first;
    while (top > 0 && isDoubtful(rows_[top - 1])) --top;
    if (areSettings(top, first)) return {first};
    if (top > 0 && couldName(rows_[top - 1])) return below(chooseHeadings(top - 1), top);
    if (top < rows_.size() && namesByNumbers(top, notes)) return {top + 1, top};
    if (top > 0 && shape_.isComment(rows_[top - 1]) && !shape_.isTitle(rows_[top - 1])) return {top, top - 1};
    return {top};
  }

  /// With known headings, the data starts after any more rows of words.
  [[nodiscard]] Head after(size_t headings) const {
    size_t data = headings + 1;
    while (data < rows_.size() && (shape_.isWordy(rows_[data]) || shape_.isComment(rows_[data]))) ++data;
    return below(headings, data);
  }

  [[nodiscard]] Head below(size_t headings, size_t data) const {
    Head head{data, headings};
    for (size_t index = headings + 1; index < data && !head.units; ++index) {
      if (namesUnits(rows_[index])) head.units = index;
    }
    return head;
  }

  /// The data may follow a smaller table of facts about it.
  [[nodiscard]] size_t firstData() const {
    const auto dataFrom = [&](size_t index) {
      while (index < rows_.size() && !shape_.isData(rows_[index])) ++index;
      return index;
    };
    size_t first = dataFrom(0);
    bool fitting = false;
    for (size_t index = first; index < rows_.size() / 2; ++index) {
      const Row& row = rows_[index];
      const bool repeats = std::ranges::count(rows_.first(first), row.text, &Row::text) > 0;
      if (couldName(row) && row.filled() >= shape_.width() && !repeats && (followsABlank(index) || !fitting))
        first = dataFrom(index);
      else if (shape_.isData(row))
        fitting = fitting || (row.filled() <= shape_.widest() && row.cells.size() >= shape_.width());
    }
    return first;
  }

 private:
  [[nodiscard]] bool followsABlank(size_t index) const {
    return index > 0 && rows_[index].line > rows_[index - 1].line + 1;
  }

  [[nodiscard]] bool couldName(const Row& row) const {
    return shape_.isWordy(row) && !shape_.isComment(row) && row.cells.size() >= (shape_.width() + 1) / 2 &&
           (row.cells.size() > 1 || shape_.width() == 1);
  }

  [[nodiscard]] bool isDoubtful(const Row& row) const {
    return !shape_.isComment(row) && !shape_.isTitle(row) && !shape_.isWordy(row) &&
           row.cells.size() >= shape_.width() && row.filled() <= shape_.widest();
  }

  [[nodiscard]] bool areSettings(size_t top, size_t first) const {
    const std::span<const Row> rows = rows_.subspan(top, first - top);
    const auto isSetting = [&](const Row& row) {
      return shape_.isNamed(row) && row.filled() <= 3 && std::ranges::none_of(row.at(0), isDigit);
    };
    return std::ranges::all_of(rows, isSetting) && (rows.size() > 1 || Preamble(rows).step > 0);
  }

  [[nodiscard]] bool namesEveryColumn(const Row& row) const {
    std::set<std::string_view> names;
    for (size_t column = 1; column < row.filled(); ++column) {
      if (shape_.kindOf(row.at(column)) != Kind::Word || !names.insert(row.at(column)).second) return false;
    }
    return row.filled() >= shape_.width() && !namesUnits(row);
  }

  /// Whether this row of units lies under one such as "x-axis,1,2".
  [[nodiscard]] bool numbersChannels(size_t units) const {
    if (units == 0 || !namesUnits(rows_[units]) || !shape_.isNamed(rows_[units - 1])) return false;
    return rows_[units - 1].filled() == rows_[units].filled() && (units == 1 || !isDoubtful(rows_[units - 2]));
  }

  /// Among several rows of words, units and remarks come after the names. Settings come before, but have two cells.
  [[nodiscard]] size_t chooseHeadings(size_t last) const {
    size_t top = last;
    const auto isAlike = [&](const Row& row) {
      return row.cells.size() == rows_[last].cells.size() || row.filled() == rows_[last].filled();
    };
    while (top > 0 && !followsABlank(top) && couldName(rows_[top - 1]) && isAlike(rows_[top - 1])) --top;
    std::optional<size_t> chosen;
    size_t fullest = top;
    for (size_t index = top; index <= last; ++index) {
      if (namesEveryColumn(rows_[index]) && (!chosen || shape_.width() <= 2)) chosen = index;
      if (rows_[index].filled() > rows_[fullest].filled()) fullest = index;
    }
    return chosen.value_or(numbersChannels(top) ? top - 1 : fullest);
  }

  /// Whether it has a word of its own in each column of words, and one of those has words that repeat.
  [[nodiscard]] bool standsOut(size_t index) const {
    bool repeating = false;
    for (size_t column = 0; column < rows_[index].filled(); ++column) {
      if (shape_.holdsValues(column)) continue;
      std::set<std::string_view> words;
      for (const Row& row : rows_.subspan(index + 1)) words.insert(row.at(column));
      if (words.contains(rows_[index].at(column))) return false;
      repeating = repeating || 4 * words.size() < rows_.size() - index;
    }
    return repeating;
  }

  [[nodiscard]] std::vector<double> numbersOf(const Row& row) const {
    std::vector<double> numbers;
    for (size_t column = 0; column < row.filled(); ++column) {
      if (const auto number = numberIn(row.at(column)); number && shape_.holdsValues(column))
        numbers.push_back(*number);
    }
    return numbers;
  }

  /// As 0, 1, 2 do, or years.
  [[nodiscard]] bool countsColumns(const Row& row) const {
    const std::vector<double> numbers = numbersOf(row);
    const auto skips = [](double a, double b) { return b != a + 1; };
    const auto isWhole = [](const Cell& cell) { return !numberIn(cell.text) || parseInteger(cell.text); };
    return numbers.size() > 1 && (numbers[0] == 0 || numbers[0] == 1 || numbers[0] > 1800) &&
           std::ranges::adjacent_find(numbers, skips) == numbers.end() && std::ranges::all_of(row.cells, isWhole);
  }

  /// Numbers can be headings too, but then they rise.
  [[nodiscard]] bool namesByNumbers(size_t index, Notes& notes) const {
    const Row& row = rows_[index];
    const std::vector<double> numbers = numbersOf(row);
    const auto hasFraction = [](double number) { return number != std::floor(number); };
    if (std::ranges::adjacent_find(numbers, std::greater_equal()) != numbers.end()) return false;
    if (shape_.fit(row).words > 0) return true;
    if (standsOut(index) && (numbers.size() > 2 || std::ranges::none_of(numbers, hasFraction))) return true;
    if (!countsColumns(row) || index + 1 == rows_.size() || countsColumns(rows_[index + 1])) return false;
    const auto hasFractions = [&](const Row& other) { return std::ranges::any_of(numbersOf(other), hasFraction); };
    const bool fractions = 2 * std::ranges::count_if(body_, hasFractions) > std::ssize(body_);
    const bool startsACount = std::ranges::is_sorted(
        rows_.subspan(index), {}, [](const Row& other) { return numberIn(other.at(0)).value_or(0); });
    const bool names = numbers.size() >= 5 || (fractions && !startsACount);
    notes.push_back(fmt::format("line {} counts up, and is taken as {} (data.headings)", row.line,
                                names ? "the headings" : "data"));
    return names;
  }

  std::span<const Row> rows_;
  std::span<const Row> body_;
  const RowShape& shape_;
};

/// The row that has the headings of the training data.
std::optional<size_t> knownHeadings(const Sample& sample, size_t width, const Options& options) {
  if (!options.precedent || options.precedent->headingRow == 0) return std::nullopt;
  std::set<std::string> names;
  for (const std::string& name : options.precedent->names) {
    if (!numberIn(name)) names.insert(lowerCase(name));
  }
  const auto isKnown = [&](const Cell& cell) { return names.contains(lowerCase(cell.text)); };
  for (size_t index = 0; index < sample.rows.size(); ++index) {
    const Row& row = sample.rows[index];
    const auto filled = std::ranges::count_if(row.cells, [](const Cell& cell) { return !cell.text.empty(); });
    if (2 * std::ranges::count_if(row.cells, isKnown) > filled && 2 * row.cells.size() > width) return index;
  }
  return std::nullopt;
}

}  // namespace

Head findHead(const Sample& sample, const RowShape& shape, const Options& options, Notes& notes) {
  const auto placeOf = [&](int line) {
    return static_cast<size_t>(std::ranges::lower_bound(sample.rows, line, {}, &Row::line) - sample.rows.begin());
  };
  const HeadFinder finder(sample, shape);
  const std::optional<size_t> named =
      options.headingRow > 0 ? placeOf(options.headingRow) : knownHeadings(sample, shape.width(), options);
  Notes guesses;
  Head head = named ? finder.after(*named) : finder.find(guesses);
  if (options.headings == Headings::Auto && options.firstRow == 0)
    notes.insert(notes.end(), guesses.begin(), guesses.end());
  if (options.headings == Headings::Present && !head.headings) head = finder.after(head.data);
  if (options.headings == Headings::Absent) {
    const bool wasData = head.headings && !shape.isWordy(sample.rows[*head.headings]);
    head = {wasData ? *head.headings : head.data};
  }
  if (options.firstRow == 0) return head;
  const size_t data = placeOf(options.firstRow);
  if (head.headings && *head.headings < data) return finder.below(*head.headings, data);
  return options.headings == Headings::Present && data > 0 ? Head{data, data - 1} : Head{data};
}

}  // namespace kiln::tables
