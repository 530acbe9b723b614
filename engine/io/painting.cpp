#include "engine/io/painting.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace kiln {
namespace {

/// By the bits of red, green and blue, red being the lowest.
constexpr std::string_view pixelLetters = ".RGYBMC#";

}  // namespace

Array parsePainting(std::string_view text, bool colour) {
  std::vector<std::string_view> rows = split(trimmed(text), '\n');
  for (std::string_view& row : rows) row = trimmed(row);
  const int64_t height = std::ssize(rows);
  const int64_t width = std::max<int64_t>(1, std::ssize(std::ranges::max(rows, {}, &std::string_view::size)));
  if (std::max(height, width) > 4096) throw InputError("", "the painting is larger than 4096 pixels a side");
  const int64_t channels = colour ? 3 : 1;
  Array cells({DType::F32, {channels, height, width}});
  for (int64_t row = 0; row < height; ++row) {
    for (int64_t column = 0; column < std::ssize(rows[row]); ++column) {
      const size_t bits = pixelLetters.find(rows[row][column]);
      if (bits == std::string_view::npos)
        throw InputError("", fmt::format("row {}, column {} is none of {}", row + 1, column + 1, pixelLetters));
      for (int64_t channel = 0; channel < channels; ++channel)
        cells.floats()[(channel * height + row) * width + column] = (colour ? bits >> channel & 1U : bits) != 0 ? 1 : 0;
    }
  }
  return cells;
}

std::string toPainting(const Array& cells) {
  const int64_t width = cells.shape()[2];
  const int64_t count = cells.shape()[1] * width;
  std::string text;
  for (int64_t cell = 0; cell < count; ++cell) {
    size_t bits = 0;
    for (int64_t channel = 0; channel < 3; ++channel)
      bits |= (cells.floats()[channel % cells.shape()[0] * count + cell] > 0.5F ? 1U : 0U) << channel;
    text += pixelLetters[bits];
    if ((cell + 1) % width == 0) text += '\n';
  }
  return text;
}

}  // namespace kiln
