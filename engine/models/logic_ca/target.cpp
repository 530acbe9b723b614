#include "engine/models/logic_ca/target.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/io/picture.h"

namespace kiln::logic_ca {
namespace {

/// By the bits of red, green and blue, red being the lowest.
constexpr std::string_view pixelLetters = ".RGYBMC#";

/// Painted pixels are never resampled: they are centred on the grid, and cropped if it is smaller.
Array paintedColours(const TaskSettings& task) {
  std::vector<std::string_view> rows = split(trimmed(task.pixels), '\n');
  for (std::string_view& row : rows) row = trimmed(row);
  const int64_t top = task.height / 2 - std::ssize(rows) / 2;
  const int64_t left = task.width / 2 - std::ssize(std::ranges::max(rows, {}, &std::string_view::size)) / 2;
  Array colours({DType::F32, {3, task.height, task.width}});
  for (int64_t row = 0; row < std::ssize(rows); ++row) {
    for (int64_t column = 0; column < std::ssize(rows[row]); ++column) {
      const size_t bits = pixelLetters.find(rows[row][column]);
      if (bits == std::string_view::npos)
        throw InputError("", fmt::format("row {}, column {} is none of {}", row + 1, column + 1, pixelLetters));
      if (top + row < 0 || top + row >= task.height || left + column < 0 || left + column >= task.width) continue;
      for (int64_t channel = 0; channel < 3; ++channel) {
        colours.floats()[(channel * task.height + top + row) * task.width + left + column] =
            static_cast<float>(bits >> channel & 1U);
      }
    }
  }
  return colours;
}

}  // namespace

Array makeTarget(const TaskSettings& task) {
  Array target({DType::F32, {task.scoredChannels(), task.height, task.width}});
  const std::span<float> bits = target.floats();
  const int64_t cells = int64_t{task.height} * task.width;
  if (task.goal != Goal::Picture) {
    for (int64_t cell = 0; cell < cells; ++cell)
      bits[cell] = static_cast<float>((cell % task.width / task.square + cell / task.width / task.square) % 2);
    return target;
  }
  const bool painted = task.target.empty();
  const Array picture = painted ? paintedColours(task) : fitPicture(readPicture(task.target), task.height, task.width);
  const std::span<const float> rgb = picture.floats();
  const auto brightness = [&](int64_t at) -> double {
    if (task.colour) return rgb[at];
    // Any paint counts as white, so that turning colour off keeps the shape.
    return painted ? std::max({rgb[at], rgb[cells + at], rgb[2 * cells + at]})
                   : 0.299 * rgb[at] + 0.587 * rgb[cells + at] + 0.114 * rgb[2 * cells + at];
  };
  for (int64_t at = 0; at < target.size(); ++at) bits[at] = (brightness(at) > task.threshold) != task.invert ? 1 : 0;
  return target;
}

std::string toPixels(const Array& target) {
  const int64_t width = target.shape()[2];
  const int64_t cells = target.shape()[1] * width;
  std::string text;
  for (int64_t cell = 0; cell < cells; ++cell) {
    size_t bits = 0;
    for (int64_t channel = 0; channel < 3; ++channel)
      bits |= (target.floats()[channel % target.shape()[0] * cells + cell] > 0.5F ? 1U : 0U) << channel;
    text += pixelLetters[bits];
    if ((cell + 1) % width == 0) text += '\n';
  }
  return text;
}

BitPlanes makeStart(Start start, int channels, const Grid& grid, Random& random) {
  if (start == Start::Random) return BitPlanes::random(channels, grid.cells(), 0.5, random);
  BitPlanes state(channels, grid.cells());
  for (int channel = 0; start == Start::Seed && channel < channels; ++channel) {
    for (int64_t item = 0; item < grid.batch; ++item)
      state.set(channel, (item * grid.height + grid.height / 2) * grid.width + grid.width / 2);
  }
  return state;
}

}  // namespace kiln::logic_ca
