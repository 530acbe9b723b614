#include <fmt/format.h>

#include <algorithm>

#include "engine/data/source.h"
#include "engine/io/folder_files.h"
#include "engine/io/idx.h"
#include "engine/io/npy.h"

namespace kiln::data {
namespace {

/// The class of each row, if each has a 1 in one column and 0 in the others.
std::optional<std::vector<std::string>> oneHotLabels(const Table& table) {
  std::vector<std::string> labels(table.rows());
  for (size_t index = 0; index < table.columns.size(); ++index) {
    const Column& column = table.columns[index];
    for (size_t row = 0; row < table.rows(); ++row) {
      if (column.numbers[row] == 0) continue;
      if (column.numbers[row] != 1 || !labels[row].empty()) return std::nullopt;
      labels[row] = column.hasHeading ? column.name : std::to_string(index);
    }
  }
  if (std::ranges::count(labels, "") > 0) return std::nullopt;
  return labels;
}

std::vector<std::string> labelsOf(const Table& table, Notes& notes) {
  const Column* column = &table.columns.back();
  if (table.columns.size() > 1) {
    if (auto labels = oneHotLabels(table)) {
      notes.push_back(fmt::format("the labels are read as one-hot, with {} classes", table.columns.size()));
      return *std::move(labels);
    }
    const Column& first = table.columns[0];
    const auto called = std::ranges::find_if(table.columns, isCalledLabel);
    const bool indexed = table.columns.size() == 2 && (first.counts() || (table.hasHeadings() && !first.hasHeading));
    if (called == table.columns.end() && !indexed)
      table.refuse("", "must hold one column of labels, a column called label, or a one-hot column for each class");
    if (called != table.columns.end()) column = &*called;
    notes.push_back(fmt::format("the labels are column {} of their file, in the order of its rows", column->name));
  }
  column->use(notes);
  return column->texts();
}

std::vector<std::string> idxLabels(const Path& file) {
  constexpr int64_t mostLabels = 1 << 24;
  const StoredTensor stored = readIdx(file, mostLabels);
  if (stored.shape.size() != 1)
    throw InputError(file.string(), fmt::format("has the shape {}, and so holds no labels", toString(stored.shape)));
  std::vector<std::string> labels;
  for (const char byte : stored.bytes) labels.push_back(std::to_string(static_cast<uint8_t>(byte)));
  return labels;
}

}  // namespace

std::vector<std::string> readLabels(const Path& file, size_t wanted, const std::string& cases, Notes& notes) {
  const bool isNpy = hasSuffix(file, {".npy"});
  std::optional<std::vector<std::string>> labels = isNpy ? readNpyWords(file) : std::nullopt;
  if (isIdx(file)) labels = idxLabels(file);
  const bool isArray = isNpy || labels;
  if (!labels) labels = labelsOf(Table::read(file), notes);
  // A heading such as pandas' 0 looks like a label, but makes one too many.
  const bool headed = !isArray && labels->size() == wanted + 1 &&
                      (labels->front() == "0" || std::ranges::count(*labels, labels->front()) == 1);
  if (headed && labels->front() != "1") {
    notes.push_back(
        fmt::format("the labels are one too many, so the first, {}, is taken as their heading", labels->front()));
    labels->erase(labels->begin());
  }
  if (labels->size() != wanted)
    throw InputError(file.string(), fmt::format("has {} labels for the {} cases of {}", labels->size(), wanted, cases));
  return *std::move(labels);
}

}  // namespace kiln::data
