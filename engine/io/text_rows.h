#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/base/text.h"
#include "engine/io/encoding.h"

/// The rows and cells of text tables, as people and spreadsheets save them.
namespace kiln {

struct TextRow {
  int line;
  std::vector<std::string> cells;

  [[nodiscard]] std::string_view at(size_t column) const { return column < cells.size() ? trimmed(cells[column]) : ""; }
};

/// Cells may be separated by commas, semicolons, tabs or spaces. Empty rows and # comments are left out.
std::vector<TextRow> rowsOf(std::string_view text, const std::string& source);

/// With a decimal point or comma.
std::optional<double> numberIn(std::string_view cell);
bool isMissing(std::string_view cell);
/// Missing values are NaN. Throws InputError at anything else that is not clearly a number.
std::vector<double> readColumn(std::span<const TextRow> rows, size_t column, const std::string& source);
/// Interpolates the NaNs, unless all are, and returns how many it filled.
int fillGaps(std::span<float> values);

}  // namespace kiln
