#include "engine/io/tables/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/text.h"

namespace kiln::tables {

Table Table::of(std::span<const double> values, int64_t rows, const std::string& source, const Options& options) {
  const int64_t width = std::ssize(values) / rows;
  Table table{source, options};
  for (int64_t index = 0; index < width; ++index) {
    Column& column = table.columns.emplace_back(Column{std::to_string(index + 1)});
    column.numbers.reserve(rows);
    for (int64_t at = index; at < std::ssize(values); at += width) column.numbers.push(values[at]);
    table.layout.names.push_back(column.name);
  }
  findTime(table);
  return table;
}

const Column* Table::find(std::string_view name) const {
  if (const auto exact = std::ranges::find(columns, name, &Column::name); exact != columns.end()) return &*exact;
  const std::string wanted = lowerCase(trimmed(name));
  const auto found =
      std::ranges::find_if(columns, [&](const Column& column) { return lowerCase(column.name) == wanted; });
  if (found != columns.end()) return &*found;
  const int64_t number = parseInteger(name).value_or(0);
  return number >= 1 && number <= std::ssize(columns) ? &columns[number - 1] : nullptr;
}

const Column& Table::require(const std::string& key, std::string_view name) const {
  if (const Column* column = find(name)) return *column;
  std::vector<std::string> names;
  for (const Column& column : columns) names.push_back(column.name);
  const auto near = nearestWord(name, names);
  names.resize(std::min<size_t>(names.size(), 12));
  refuse(key, fmt::format("there is no column \"{}\"; {}", name,
                          near ? "did you mean " + *near + "?" : "the columns start with " + joined(names, ", ")));
}

std::vector<const Column*> Table::listed(const std::string& key, std::string_view list) const {
  std::vector<const Column*> found;
  for (const std::string& name : entriesOf(list)) {
    const bool excused = options.precedent && std::ranges::count(options.precedent->names, name) > 0;
    if (find(name) || !(excused || lowerCase(name) == "none")) found.push_back(&require(key, name));
  }
  return found;
}

bool Table::isTime(const Column& column) const {
  return time && std::ranges::count(time->columns, static_cast<size_t>(&column - columns.data())) > 0;
}

std::string Table::stampOf(size_t row) const {
  if (!time) return {};
  std::vector<std::string> parts;
  for (const size_t column : time->columns) parts.push_back(columns[column].text(row));
  return joined(parts, " ");
}

void Table::refuse(const std::string& key, const std::string& message, int line) const {
  throw InputError({{key, message, source, line}});
}

}  // namespace kiln::tables
