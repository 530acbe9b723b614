#include "engine/automata/goals/picture.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/io/pattern.h"
#include "engine/io/picture.h"

namespace kiln::logic_ca {
namespace {

/// By the bits of red, green and blue, red being the lowest.
constexpr std::string_view pixelLetters = ".RGYBMC#";

/// Painted pixels are never resampled: they are centred on the grid, and cropped if it is smaller.
Array painting(const TaskSettings& task) {
  std::vector<std::string_view> rows = split(trimmed(task.pixels), '\n');
  for (std::string_view& row : rows) row = trimmed(row);
  const int64_t height = std::ssize(rows);
  const int64_t width = std::max<int64_t>(1, std::ssize(std::ranges::max(rows, {}, &std::string_view::size)));
  if (std::max(height, width) > 4096) throw InputError("", "the painting is larger than 4096 pixels a side");
  Array cells({DType::F32, {task.scoredChannels(), height, width}});
  for (int64_t row = 0; row < height; ++row) {
    for (int64_t column = 0; column < std::ssize(rows[row]); ++column) {
      const size_t bits = pixelLetters.find(rows[row][column]);
      if (bits == std::string_view::npos)
        throw InputError("", fmt::format("row {}, column {} is none of {}", row + 1, column + 1, pixelLetters));
      // Without colour any paint is white, which keeps the shape.
      for (int64_t channel = 0; channel < task.scoredChannels(); ++channel) {
        cells.floats()[(channel * height + row) * width + column] =
            (task.colour ? bits >> channel & 1U : bits) != 0 ? 1 : 0;
      }
    }
  }
  return centredOn(cells, task.height, task.width);
}

}  // namespace

Array makeTarget(const TaskSettings& task) {
  if (task.goal != Goal::Picture) {
    Array board({DType::F32, {1, task.height, task.width}});
    const std::span<float> bits = board.floats();
    for (int64_t cell = 0; cell < std::ssize(bits); ++cell)
      bits[cell] = static_cast<float>((cell % task.width / task.square + cell / task.width / task.square) % 2);
    return board;
  }
  Array target = task.target.empty() ? painting(task)
                                     : thresholded(fitPicture(readPicture(task.target), task.height, task.width),
                                                   task.colour, task.threshold);
  for (float& bit : target.floats()) bit = task.invert ? 1 - bit : bit;
  return target;
}

Array makeTargetOn(TaskSettings task, int height, int width) {
  if (task.goal == Goal::Picture) return centredOn(makeTarget(task), height, width);
  task.height = height;
  task.width = width;
  return makeTarget(task);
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
