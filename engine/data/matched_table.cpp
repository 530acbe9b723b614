#include <fmt/format.h>

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/base/text.h"
#include "engine/data/table_cases.h"

namespace kiln::data {
namespace {

/// Columns that had no headings in training are found by their places, even under pandas' 0, 1, 2.
const Column* namesakeIn(const Table& table, const Schema& schema, const std::string& name) {
  const bool hadZero = std::ranges::count(schema.columns, "0") > 0 || schema.target == "0" ||
                       (schema.layout() && std::ranges::count(schema.layout()->names, "0") > 0);
  const int64_t number = parseInteger(name).value_or(0);
  if (table.columns[0].name == "0" && !hadZero && number >= 1)
    return number <= std::ssize(table.columns) ? &table.columns[number - 1] : nullptr;
  return name.empty() ? nullptr : table.find(name);
}

void requireSameWidth(const Table& table, const Schema& schema) {
  const int width = countOf(table.columns);
  if (width == schema.tableWidth) return;
  if (width + 1 != schema.tableWidth) {
    table.refuse("", fmt::format("has {} columns, but the training data had {}, of which {} are inputs", width,
                                 schema.tableWidth, schema.columns.size()));
  }
  if (schema.target != std::to_string(schema.tableWidth) && parseInteger(schema.target)) {
    table.refuse("", fmt::format("has {} columns, but the training data had {}; it is unclear which is missing", width,
                                 schema.tableWidth));
  }
}

/// Without headings, a file with nothing but the inputs is read in order.
std::vector<const Column*> inputsIn(const Table& table, const Schema& schema, Notes& notes) {
  const bool inputsOnly = !table.hasHeadings() && table.columns.size() == schema.columns.size();
  if (inputsOnly && !parseInteger(schema.columns[0]))
    notes.push_back("without headings, the columns are taken as " + joined(schema.columns, ", "));
  std::vector<const Column*> columns;
  for (const std::string& name : schema.columns) {
    if (!inputsOnly && !table.hasHeadings() && parseInteger(name)) requireSameWidth(table, schema);
    const Column* column = inputsOnly ? &table.columns[columns.size()] : namesakeIn(table, schema, name);
    if (!column && table.find(name)) table.refuse("", fmt::format("has no column {}", name));
    columns.push_back(column ? column : &table.require("", name));
  }
  return columns;
}

/// Letter case does not matter where only one word fits.
double placeAmong(const std::vector<std::string>& words, const std::string& cell) {
  auto found = std::ranges::find_if(words, [&](const std::string& word) { return tables::sameLabel(word, cell); });
  const auto isAlike = [lower = lowerCase(cell)](const std::string& word) { return lowerCase(word) == lower; };
  if (found == words.end() && std::ranges::count_if(words, isAlike) == 1) found = std::ranges::find_if(words, isAlike);
  return found == words.end() ? std::nan("") : static_cast<double>(found - words.begin());
}

tables::Numbers recode(const Column& column, const std::vector<std::string>& words, Notes& notes) {
  std::map<std::string, double> places;
  for (size_t place = 0; place < words.size(); ++place) places[words[place]] = static_cast<double>(place);
  tables::Numbers recoded;
  size_t unknown = 0;
  std::string example;
  for (size_t row = 0; row < column.numbers.size(); ++row) {
    const std::string cell = column.text(row);
    const auto [entry, isNew] = places.try_emplace(cell);
    if (isNew) entry->second = placeAmong(words, cell);
    recoded.push(entry->second);
    if (cell.empty() || !std::isnan(entry->second)) continue;
    ++unknown;
    example = cell;
  }
  if (unknown > 0) {
    notes.push_back(fmt::format("column {} has {} that training never saw, such as \"{}\", which count as gaps",
                                column.name, counted(unknown, "word"), example));
  }
  return recoded;
}

}  // namespace

std::string MatchedTable::label(size_t row) const {
  if (!target_) return {};
  const bool isAmount = regresses_ && target_->codeAt(row) >= 0 && !std::isnan(target_->numbers[row]);
  return isAmount ? fmt::format("{}", target_->numbers[row]) : target_->text(row);
}

MatchedTable::MatchedTable(const Table& table, const Schema& schema, Purpose purpose, Notes& notes)
    : table_(&table),
      inputs_(inputsIn(table, schema, notes)),
      recoded_(inputs_.size()),
      target_(namesakeIn(table, schema, schema.target)),
      group_(schema.layout() ? namesakeIn(table, schema, schema.layout()->group) : nullptr),
      regresses_(schema.goal == Goal::Regress) {
  if (std::ranges::count(inputs_, target_) > 0) target_ = nullptr;
  if (std::ranges::count(inputs_, group_) > 0) group_ = nullptr;
  if (target_ && purpose == Purpose::Training) target_->use(notes);
  for (size_t index = 0; index < inputs_.size(); ++index) {
    const Column& column = *inputs_[index];
    const std::vector<std::string>& words = schema.channels[schema.rowsAreSeries ? 0 : index].words;
    if (words.empty() && !column.numeric && !column.isEmpty())
      table.refuse("", fmt::format("column {} holds words, but held numbers in training", column.name));
    if (words.empty() || !column.numeric) column.use(notes);
    if (!words.empty()) recoded_[index] = recode(column, words, notes);
  }
}

}  // namespace kiln::data
