#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "engine/base/text.h"
#include "engine/io/encoding.h"
#include "engine/io/npy.h"
#include "engine/io/tables/records.h"
#include "engine/io/tables/survey.h"
#include "engine/io/tables/table.h"

namespace kiln::tables {
namespace {

constexpr uintmax_t largestText = 1 << 30;

void requireText(std::string_view text, const Path& path) {
  const bool wide = text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff");
  if (!wide && text.find('\0') != std::string::npos)
    throw InputError(path.string(), "is not text; Kiln reads CSV and TSV tables, .ts, .npy and sounds");
}

/// Counts the lines of a large file without holding it, and stops as soon as they are too many.
void requireFewEnoughCells(const Path& path, const Options& options) {
  std::error_code unknown;
  const uintmax_t size = file_size(path, unknown);
  if (unknown || size <= mostCells || size > largestText || options.lastRow > 0 || options.firstRow > 0) return;
  std::ifstream file(path, std::ios::binary);
  std::string block(1 << 20, '\0');
  if (!file.read(block.data(), std::ssize(block))) return;
  requireText(block, path);
  const std::string start = toUtf8(block);
  const auto width = static_cast<int64_t>(surveyOf(start, options, path.string()).shape.width());
  int64_t lines = 0;
  do {
    const std::string_view part(block.data(), file.gcount());
    for (size_t at = part.find('\n'); at != std::string_view::npos; at = part.find('\n', at + 1)) ++lines;
    if (lines * width > mostCells) throw InputError(path.string(), "has more than the limit of 100 million cells");
    file.read(block.data(), std::ssize(block));
  } while (file.gcount() > 0);
}

Table tableOfArray(const Path& path, const Options& options) {
  if (holdsNpyRecords(path)) return tableOfRecords(path, options);
  const StoredTensor stored = readNpy(path);
  const Shape& shape = stored.shape;
  if (shape.empty() || shape.size() > 2 || elementCount(shape) == 0)
    throw InputError(path.string(), fmt::format("has the shape {}, not [rows] or [rows, columns]", toString(shape)));
  return Table::of(finiteValues(stored, path), shape[0], path.string(), options);
}

}  // namespace

Table Table::read(const Path& path, const Options& options) {
  if (lowerCase(path.extension().string()) == ".npy") return tableOfArray(path, options);
  requireFewEnoughCells(path, options);
  std::string text = readFile(path, largestText);
  requireText(text, path);
  return parse(std::move(text), path.string(), options);
}

}  // namespace kiln::tables
