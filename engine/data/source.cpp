#include "engine/data/source.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/io/npy.h"

namespace kiln::data {
namespace {

std::variant<Table, Cases> readArray(const Path& path) {
  const StoredTensor stored = readNpy(path);
  const Shape& shape = stored.shape;
  if (shape.empty() || shape.size() > 3 || elementCount(shape) == 0) {
    throw InputError(
        path.string(),
        fmt::format("has the shape {}, not [rows], [rows, columns] or [cases, steps, channels]", toString(shape)));
  }
  const std::vector<double> values = stored.toDoubles();
  if (std::ranges::any_of(values, [](double value) { return std::isinf(static_cast<float>(value)); }))
    throw InputError(path.string(), "holds infinity");
  if (shape.size() < 3) return Table::of(values, shape[0]);
  Cases cases{.channels = static_cast<int>(shape[2])};
  cases.setValues(values);
  for (int64_t index = 1; index <= shape[0]; ++index) cases.ends.push_back(index * shape[1]);
  cases.labels.resize(shape[0]);
  return cases;
}

std::variant<Table, Cases> readContent(const Path& path, double rate) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored) || isSoundFile(path))
    return readSounds(path, rate);
  const std::string suffix = lowerCase(path.extension().string());
  if (suffix == ".npy") return readArray(path);
  std::string text = readFile(path, 1 << 30);
  if (suffix == ".ts") return parseTs(std::move(text), path.string());
  const bool wide = text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff");
  if (!wide && text.find('\0') != std::string::npos)
    throw InputError(path.string(), "is not text; Kiln reads CSV and TSV tables, .ts, .npy and WAV");
  return Table::parse(std::move(text), path.string());
}

void attachLabels(Source& source, const Path& file) {
  const Source read = readSource(file);
  if (!read.table() || read.table()->columns.size() != 1)
    throw InputError(file.string(), "must hold one column of labels");
  Table::Column labels = read.table()->columns[0];
  auto* cases = std::get_if<Cases>(&source.content);
  const size_t wanted = cases ? cases->ends.size() : source.table()->rows();
  if (labels.cells.size() != wanted)
    throw InputError(file.string(),
                     fmt::format("has {} labels for the {} cases of {}", labels.cells.size(), wanted, source.name));
  labels.name = "label";
  if (cases)
    cases->labels = std::move(labels.cells);
  else
    std::get<Table>(source.content).columns.push_back(std::move(labels));
}

}  // namespace

Source readSource(const Path& path, const Path& labels, double rate) {
  Source source{path.string(), readContent(path, rate)};
  if (!labels.empty()) attachLabels(source, labels);
  return source;
}

}  // namespace kiln::data
