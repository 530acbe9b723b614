#include "engine/io/tables/records.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/base/text.h"
#include "engine/io/npy.h"
#include "engine/io/tables/column_builder.h"

namespace kiln::tables {
namespace {

ColumnBuilder builderOfWords(const std::vector<std::string>& words) {
  ColumnBuilder builder(0, words.size(), Decimal::Point);
  for (const std::string& word : words) builder.add(Cell{trimmed(word), true});
  return builder;
}

ColumnBuilder builderOfNumbers(const std::vector<double>& numbers, Column& column, const std::string& source) {
  ColumnBuilder builder(0, numbers.size(), Decimal::Point);
  for (const double number : numbers) {
    const bool isInfinite = std::isinf(static_cast<float>(number));
    if (isInfinite && !column.fault) column.fault = {"", fmt::format("column {} holds infinity", column.name), source};
    builder.add(isInfinite ? std::nan("") : number);
  }
  return builder;
}

void addNamedColumns(Table& table, const std::vector<NpyField>& fields) {
  std::set<std::string> taken;
  for (const NpyField& field : fields) {
    const std::string number = std::to_string(table.columns.size() + 1);
    const std::string heading(trimmed(field.name));
    const std::string name = heading.empty() ? number : heading;
    if (!taken.insert(name).second) table.refuse("", "has two columns called " + name);
    if (name != number) table.layout.headingRow = 1;
    table.layout.names.push_back(name);
    table.columns.push_back({name, name != number});
  }
}

}  // namespace

Table tableOfRecords(const Path& path, const Options& options) {
  std::vector<NpyField> fields = readNpyRecords(path);
  Table table{path.string(), options};
  addNamedColumns(table, fields);
  const std::vector<const Column*> listed = table.listed("data.words", options.words);
  const GapMarks gaps(options);
  for (size_t index = 0; index < fields.size(); ++index) {
    const NpyField field = std::move(fields[index]);
    Column& column = table.columns[index];
    const auto* words = std::get_if<std::vector<std::string>>(&field.values);
    ColumnBuilder builder =
        words ? builderOfWords(*words)
              : builderOfNumbers(std::get<StoredTensor>(field.values).toDoubles(), column, table.source);
    std::move(builder).finish(table, index, gaps, words || std::ranges::count(listed, &column) > 0);
  }
  std::ranges::sort(table.layout.gapMarks);
  findTime(table);
  return table;
}

}  // namespace kiln::tables
