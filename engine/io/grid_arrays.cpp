#include <fmt/format.h>

#include <cmath>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/io/grid_files.h"
#include "engine/io/npy.h"

namespace kiln {
namespace {

constexpr int mostChannels = 16;

/// With all five axes: [films, grids, height, width, channels].
Shape fullShape(const Shape& given, const std::string& source) {
  const auto refuse = [&](const std::string& why) {
    return InputError(source, fmt::format("has the shape {}{}. Kiln reads [cases, height, width], [cases, height, "
                                          "width, channels] and [films, frames, height, width, channels]",
                                          toString(given), why));
  };
  Shape shape = given;
  if (shape.size() == 3) shape.push_back(1);
  if (shape.size() == 4) shape.insert(shape.begin(), 1);
  if (shape.size() != 5 || elementCount(shape) == 0) throw refuse("");
  const int64_t height = shape[2];
  const int64_t width = shape[3];
  const int64_t channels = shape[4];
  const bool endsInAGrid = channels > 4 && height != width && (height < channels || width == channels);
  if (endsInAGrid || channels > mostChannels)
    throw refuse(fmt::format(", whose last axis is more like a row of cells than up to {} channels", mostChannels));
  if (std::max(height, width) > 4096) throw refuse(", but a grid can be at most 4096 cells a side");
  if (elementCount(shape) > mostGridValues)
    throw InputError(source, fmt::format("holds {} values; the limit is {}", elementCount(shape), mostGridValues));
  return shape;
}

}  // namespace

std::string Grids::nameOf(int grid) const {
  const Origin& origin = origins[grid];
  const std::string file = Path(origin.file).filename().string();
  return origin.index < 0 ? file : fmt::format("{}[{}]", file, origin.index);
}

std::string Grids::placeOf(int grid, int64_t cell) const {
  return fmt::format("row {}, column {} of {}", cell / width, cell % width, nameOf(grid));
}

std::string Grids::description() const {
  return fmt::format("{} of {}×{}{}", counted(count(), "grid"), width, height,
                     channels == 1 ? "" : fmt::format(" with {} channels", channels));
}

Grids readArrayGrids(const Path& file) {
  const StoredTensor stored = readNpy(file);
  const Shape shape = fullShape(stored.shape, file.string());
  Grids grids{static_cast<int>(shape[2]), static_cast<int>(shape[3]), static_cast<int>(shape[4])};
  for (int index = 0; index < shape[0] * shape[1]; ++index)
    grids.origins.push_back({file.string(), index, static_cast<int>(index / shape[1])});

  grids.values.reserve(elementCount(shape));
  for (const double value : stored.toDoubles()) {
    if (value != 0 && value != 1 && !std::isnan(value)) {
      const int64_t cell = std::ssize(grids.values) / grids.channels;
      const std::string place = grids.placeOf(static_cast<int>(cell / grids.cells()), cell % grids.cells());
      throw InputError(file.string(), fmt::format("{} is {}, but a cell must be 0 or 1", place, value));
    }
    grids.values.push_back(std::isnan(value) ? Grids::unknown : static_cast<int8_t>(value));
  }
  return grids;
}

}  // namespace kiln
