#pragma once

#include <optional>

#include "engine/base/grid.h"
#include "engine/tensor/array.h"

namespace kiln {

/// A two-state Life pattern.
struct Pattern {
  Array cells;       ///< [1, height, width], of zeros and ones.
  std::string rule;  ///< As the file spells it, without a grid; it may be empty.
  /// If set, RLE ends the rule in the cells' grid: ":T16,16" for a torus, and ":P16,16" for a plane with an edge.
  std::optional<Boundary> boundary{};
};

/// Reads RLE or the plain text of .cells files, whichever it is. A rule that ends in a grid, as ":T31,20" does, centres
/// the cells on a grid of that size. Throws InputError, naming the source and the line.
Pattern parsePattern(std::string_view text, const std::string& source);

/// What follows a rule's name in Golly, to run it on a bounded grid.
std::string gollyGrid(Boundary boundary, int64_t width, int64_t height);

/// Both keep the whole grid, so that cells stay in place when they are read back.
std::string toRle(const Pattern& pattern);
std::string toCells(const Pattern& pattern);

/// Centres the last two axes on a grid of zeros, cropping what does not fit.
Array centredOn(const Array& cells, int64_t height, int64_t width);

}  // namespace kiln
