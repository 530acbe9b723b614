#pragma once

#include "engine/io/tables/row_shape.h"

namespace kiln::tables {

/// Where the rows above the data end, and which of them name the columns. The numbers are places in a sample's rows.
struct Head {
  size_t data = 0;
  std::optional<size_t> headings{};
  std::optional<size_t> units{};
};

Head findHead(const Sample& sample, const RowShape& shape, const Options& options, Notes& notes);

/// What the lines above the data say about it.
struct Preamble {
  double step = 0;  ///< The seconds between rows, if they state those or a rate.
  std::vector<std::string> gapMarks{};

  explicit Preamble(std::span<const Row> rows);
};

/// Whether most cells are units, such as "cm" or "[m/s]".
bool namesUnits(const Row& row);

}  // namespace kiln::tables
