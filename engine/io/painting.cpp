#include "engine/io/painting.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace kiln {
namespace {

/// By the bits of red, green and blue, red being the lowest.
constexpr std::string_view pixelLetters = ".RGYBMC#";

bool isInside(const Array& cells, int x, int y) {
  return x >= 0 && x < cells.shape()[2] && y >= 0 && y < cells.shape()[1];
}

int64_t placeOf(const Array& cells, int64_t channel, int x, int y) {
  return (channel * cells.shape()[1] + y) * cells.shape()[2] + x;
}

}  // namespace

int inkAt(const Array& cells, int x, int y) {
  int ink = 0;
  for (int channel = 0; channel < 3 && isInside(cells, x, y); ++channel)
    ink |= (cells.floats()[placeOf(cells, channel % cells.shape()[0], x, y)] > 0.5F ? 1 : 0) << channel;
  return ink;
}

void paintCell(Array& cells, int x, int y, int ink) {
  for (int channel = 0; channel < cells.shape()[0] && isInside(cells, x, y); ++channel)
    cells.floats()[placeOf(cells, channel, x, y)] = static_cast<float>(ink >> channel & 1);
}

void fillFrom(Array& cells, int x, int y, int ink) {
  const int old = inkAt(cells, x, y);
  paintCell(cells, x, y, ink);
  if (inkAt(cells, x, y) == old) return;
  for (std::vector<std::array<int, 2>> front{{x, y}}; !front.empty();) {
    const auto [atX, atY] = front.back();
    front.pop_back();
    for (const auto& [nextX, nextY] : {std::array{atX - 1, atY}, {atX + 1, atY}, {atX, atY - 1}, {atX, atY + 1}}) {
      if (!isInside(cells, nextX, nextY) || inkAt(cells, nextX, nextY) != old) continue;
      paintCell(cells, nextX, nextY, ink);
      front.push_back({nextX, nextY});
    }
  }
}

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
  std::string text;
  for (int y = 0; y < cells.shape()[1]; ++y) {
    for (int x = 0; x < cells.shape()[2]; ++x) text += pixelLetters[inkAt(cells, x, y)];
    text += '\n';
  }
  return text;
}

}  // namespace kiln
