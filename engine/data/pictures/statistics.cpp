#include "engine/data/pictures/statistics.h"

#include <cmath>

#include "engine/base/numbers.h"
#include "engine/data/pictures/fitter.h"

namespace kiln::data {
namespace {

/// Levels of brightness that are nearer than this count as the same ground.
constexpr double groundTolerance = 48;

void fitPixelScaling(Schema::Channel& channel, const Cases& training, int index) {
  int64_t total = 0;
  int64_t squares = 0;
  const std::vector<uint8_t>& pixels = *training.pixels;
  for (size_t at = index; at < pixels.size(); at += training.channels) {
    total += pixels[at];
    squares += int64_t{pixels[at]} * pixels[at];
  }
  const auto count = static_cast<double>(training.ends.back());
  channel.mean = static_cast<double>(total) / count;
  const double variance = static_cast<double>(squares) / count - channel.mean * channel.mean;
  channel.deviation = variance > 1e-6 ? std::sqrt(variance) : 1;
}

/// The longer side of the box around all that differs from the ground.
double extentOf(const Cases& cases, int index, int ground) {
  const std::span<const uint8_t> pixels = cases.pixelsOf(index);
  int top = cases.picture.height;
  int left = cases.picture.width;
  int bottom = 0;
  int right = 0;
  for (int at = 0; at < countOf(pixels); ++at) {
    if (std::abs(pixels[at] - ground) < groundTolerance) continue;
    const int pixel = at / cases.channels;
    top = std::min(top, pixel / cases.picture.width);
    left = std::min(left, pixel % cases.picture.width);
    bottom = std::max(bottom, pixel / cases.picture.width + 1);
    right = std::max(right, pixel % cases.picture.width + 1);
  }
  return std::max({bottom - top, right - left, 1});
}

std::optional<Schema::Drawing> drawingOf(const Cases& training) {
  std::vector<int> sample;
  for (int index = 0; index < training.count(); index += 1 + training.count() / 1000) sample.push_back(index);
  std::vector<double> edges;
  edges.reserve(sample.size());
  for (const int index : sample) edges.push_back(edgeBrightness(training.pixelsOf(index), training.picture));
  const auto ground = static_cast<int>(std::lround(median(edges)));
  const auto others =
      std::ranges::count_if(edges, [&](double edge) { return std::abs(edge - ground) > groundTolerance; });
  if (50 * others > std::ssize(edges)) return std::nullopt;
  std::vector<double> extents;
  extents.reserve(sample.size());
  for (const int index : sample) extents.push_back(extentOf(training, index, ground));
  return Schema::Drawing{ground, static_cast<int>(std::lround(median(extents)))};
}

}  // namespace

void fitPictures(Schema& schema, const Cases& training, int levels, double threshold) {
  schema.drawing = drawingOf(training);
  for (int index = 0; index < training.channels; ++index) {
    Schema::Channel& channel = schema.channels[index];
    fitPixelScaling(channel, training, index);
    for (int level = 1; level < levels && schema.encoding != Encoding::Scaled; ++level) {
      const double share = levels == 2 ? threshold : static_cast<double>(level) / levels;
      channel.cuts.push_back(std::floor(255 * share) + 0.5);
    }
  }
}

}  // namespace kiln::data
