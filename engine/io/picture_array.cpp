#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/base/error.h"
#include "engine/io/npy.h"
#include "engine/io/picture.h"

namespace kiln {
namespace {

double whiteAmong(const std::vector<double>& values, const std::string& dtype, const std::string& source) {
  const double largest = std::ranges::max(values);
  const double white = largest <= 1 ? 1 : largest > 255 && dtype == "U16" ? 65535 : 255;
  for (const double value : values) {
    if (value >= 0 && value <= white && (white == 1 || value == std::floor(value))) continue;
    const double culprit = value >= 0 && value <= white ? largest : value;
    throw InputError(source, fmt::format("holds the value {}, but a picture has numbers from 0 to 1, or whole numbers "
                                         "from 0 to 255; scale or clip it",
                                         culprit));
  }
  return white;
}

}  // namespace

Array readArrayPicture(const Path& path) {
  const StoredTensor stored = readNpy(path);
  const Shape& shape = stored.shape;
  const int64_t channels = shape.size() == 3 ? shape[2] : 1;
  if (shape.size() < 2 || shape.size() > 3 || channels > 4 || elementCount(shape) == 0) {
    throw InputError(path.string(), fmt::format("has the shape {}, but a picture is [height, width], or [height, "
                                                "width, 3] for RGB, or [height, width, 4] for RGBA",
                                                toString(shape)));
  }
  const int64_t pixels = shape[0] * shape[1];
  if (pixels > mostPixels)
    throw InputError(path.string(), fmt::format("is {}×{}; the limit is 64 million pixels", shape[1], shape[0]));
  const std::vector<double> values = stored.toDoubles();
  const double white = whiteAmong(values, stored.dtype, path.string());
  const bool hasAlpha = channels % 2 == 0;
  Array picture({DType::F32, {shape[0], shape[1], 4}});
  const std::span<float> parts = picture.floats();
  for (int64_t pixel = 0; pixel < pixels; ++pixel) {
    const std::span<const double> own = std::span(values).subspan(pixel * channels, channels);
    for (int part = 0; part < 3; ++part)
      parts[4 * pixel + part] = static_cast<float>(own[channels < 3 ? 0 : part] / white);
    parts[4 * pixel + 3] = hasAlpha ? static_cast<float>(own.back() / white) : 1;
  }
  return picture;
}

}  // namespace kiln
