#include "engine/io/tables/records.h"

#include <fmt/format.h>

#include <algorithm>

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

}  // namespace

Table tableOfRecords(const Path& path, const Options& options) {
  std::vector<NpyField> fields = readNpyRecords(path);
  Table table{path.string(), options};
  table.layout.headingRow = 1;
  for (const NpyField& field : fields) {
    const std::string heading(trimmed(field.name));
    const std::string name = heading.empty() ? std::to_string(table.columns.size() + 1) : heading;
    if (std::ranges::count(table.layout.names, name) > 0) table.refuse("", "has two columns called " + name);
    table.layout.names.push_back(name);
    table.columns.push_back({name, !heading.empty()});
  }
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
