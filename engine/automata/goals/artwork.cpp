#include "engine/automata/goals/artwork.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "engine/io/pattern.h"
#include "engine/io/picture.h"

namespace kiln::automata {
namespace {

constexpr Palette::Colour white{255, 255, 255};

bool isOpaque(std::span<const float> pixels) {
  for (size_t alpha = 3; alpha < pixels.size(); alpha += 4) {
    if (pixels[alpha] < 1) return false;
  }
  return true;
}

std::vector<int64_t> edgeOf(int64_t height, int64_t width) {
  std::vector<int64_t> edge;
  for (int64_t x = 0; x < width; ++x) edge.insert(edge.end(), {x, (height - 1) * width + x});
  for (int64_t y = 0; y < height; ++y) edge.insert(edge.end(), {y * width, y * width + width - 1});
  return edge;
}

/// Gives the colour of the ground, if most of the edge has one.
std::optional<Palette::Colour> clearGround(Array& picture) {
  const int64_t height = picture.shape()[0];
  const int64_t width = picture.shape()[1];
  const std::span<float> pixels = picture.floats();
  std::vector<int64_t> reached = edgeOf(height, width);
  std::array<float, 3> ground{};
  for (int part = 0; part < 3; ++part) {
    const auto middle = reached.begin() + std::ssize(reached) / 2;
    std::ranges::nth_element(reached, middle, {}, [&](int64_t pixel) { return pixels[4 * pixel + part]; });
    ground.at(part) = pixels[4 * *middle + part];
  }
  const auto isGround = [&](int64_t pixel) {
    constexpr float slack = 0.08F;  // For a JPEG's ripples.
    const std::span<const float> colour = pixels.subspan(4 * pixel, 3);
    return pixels[4 * pixel + 3] > 0 &&
           std::ranges::equal(colour, ground, [](float a, float b) { return std::abs(a - b) < slack; });
  };
  if (2 * std::ranges::count_if(reached, isGround) <= std::ssize(reached)) return std::nullopt;

  std::deque<int64_t> front;
  const auto reach = [&](int64_t pixel) {
    if (!isGround(pixel)) return;
    pixels[4 * pixel + 3] = 0;
    front.push_back(pixel);
  };
  std::ranges::for_each(reached, reach);
  for (; !front.empty(); front.pop_front()) {
    const int64_t pixel = front.front();
    if (pixel % width > 0) reach(pixel - 1);
    if (pixel % width + 1 < width) reach(pixel + 1);
    if (pixel >= width) reach(pixel - width);
    if (pixel / width + 1 < height) reach(pixel + width);
  }
  const auto byte = [](float part) { return static_cast<uint8_t>(std::lround(255 * part)); };
  return Palette::Colour{byte(ground[0]), byte(ground[1]), byte(ground[2])};
}

/// White, unless the picture would hardly show on that.
Palette::Colour groundThatShows(const Array& cells) {
  const std::span<const float> values = cells.floats();
  const auto colours = static_cast<int64_t>(values.size() / 4 * 3);
  const double light = std::accumulate(values.begin(), values.begin() + colours, 0.0) / 3;
  return light > 0.9 * std::accumulate(values.begin() + colours, values.end(), 0.0) ? Palette::Colour{} : white;
}

}  // namespace

Artwork artworkOf(Array pixels, int height, int width) {
  const auto fromHeight = static_cast<int>(pixels.shape()[0]);
  const auto fromWidth = static_cast<int>(pixels.shape()[1]);
  const std::optional<Palette::Colour> ground = isOpaque(pixels.floats()) ? clearGround(pixels) : std::nullopt;
  const bool fits = fromHeight <= height && fromWidth <= width;
  const int rows = fits ? fromHeight : std::max(1, height * 5 / 9);
  const int columns = fits ? fromWidth : std::max(1, width * 5 / 9);
  const Array cells = centredOn(fitWithAlpha(pixels, rows, columns), height, width);
  Artwork artwork{cells, ground.value_or(groundThatShows(cells))};
  if (ground)
    artwork.notes.push_back(fmt::format("the picture's ground, {}, counts as empty", Palette::textOf(*ground)));
  if (!fits) {
    artwork.notes.push_back(fmt::format("the picture is {}×{}, so it is shrunk to fit {}×{}; a larger grid keeps more",
                                        fromWidth, fromHeight, columns, rows));
  }
  return artwork;
}

Artwork paintedArtwork(const Array& colours) {
  const std::span<const float> from = colours.floats();
  const size_t cells = from.size() / 3;
  std::vector<float> values(from.begin(), from.end());
  for (size_t cell = 0; cell < cells; ++cell)
    values.push_back(std::max({from[cell], from[cells + cell], from[2 * cells + cell]}));
  return {Array({4, colours.shape()[1], colours.shape()[2]}, std::move(values)), {}};
}

}  // namespace kiln::automata
