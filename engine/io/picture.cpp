#include "engine/io/picture.h"

#include <fmt/core.h>
#include <stb/stb_image.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace kiln {
namespace {

constexpr int64_t maxPixels = 64'000'000;

/// From 1 (upright) to 8. JPEG and PNG both hold a TIFF directory behind a marker.
int exifOrientation(std::string_view file) {
  using namespace std::string_view_literals;
  const std::string_view marker = file.starts_with("\x89PNG") ? "eXIf"sv : "Exif\0\0"sv;
  const size_t start = file.find(marker);
  if (start == std::string_view::npos) return 1;
  const std::string_view tiff = file.substr(start + marker.size());
  if (!tiff.starts_with("II*\0"sv) && !tiff.starts_with("MM\0*"sv)) return 1;
  const auto read = [&](size_t at, size_t bytes) {
    size_t value = 0;
    for (size_t i = 0; i < bytes && at + bytes <= tiff.size(); ++i)
      value = value << 8 | static_cast<uint8_t>(tiff[at + (tiff[0] == 'M' ? i : bytes - 1 - i)]);
    return value;
  };
  const size_t directory = read(4, 4);
  for (size_t entry = 0; entry < read(directory, 2); ++entry) {
    const size_t at = directory + 2 + 12 * entry;
    if (read(at, 2) == 0x0112)
      return read(at + 8, 2) >= 1 && read(at + 8, 2) <= 8 ? static_cast<int>(read(at + 8, 2)) : 1;
  }
  return 1;
}

bool isOfAKnownKind(std::string_view file) {
  return std::ranges::any_of(std::array{"\x89PNG", "\xff\xd8", "BM", "GIF8"},
                             [&](const char* start) { return file.starts_with(start); });
}

/// The decoder would fill the missing part of these two kinds with black.
bool isCutShort(std::string_view file, int64_t width, int64_t height) {
  if (file.starts_with("\xff\xd8")) return file.find("\xff\xd9", file.find("\xff\xda")) == std::string_view::npos;
  if (!file.starts_with("BM")) return false;
  const auto byteAt = [&](size_t at) -> int64_t { return at < file.size() ? static_cast<uint8_t>(file[at]) : 0; };
  const int64_t bits = byteAt(byteAt(14) == 12 ? 24 : 28);
  return std::ssize(file) < byteAt(10) + 256 * byteAt(11) + width * bits / 8 * height;
}

bool isDarkInkOnNothing(std::span<const float> rgba) {
  int64_t clear = 0;
  for (size_t at = 0; at < rgba.size(); at += 4) {
    if (rgba[at + 3] < 0.5F)
      ++clear;
    else if (std::max({rgba[at], rgba[at + 1], rgba[at + 2]}) > 0.5F)
      return false;
  }
  return clear > 0;
}

}  // namespace

Array readPicture(const Path& path) {
  const std::string file = readFile(path, 512 << 20);
  const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
  const auto size = static_cast<int>(file.size());
  int width = 0;
  int height = 0;
  int channels = 0;
  if (!isOfAKnownKind(file) || stbi_info_from_memory(bytes, size, &width, &height, &channels) == 0)
    throw InputError(path.string(), "is not a PNG, JPEG, BMP or GIF picture");
  if (std::abs(int64_t{width} * height) > maxPixels)
    throw InputError(path.string(), fmt::format("is {}×{}; the limit is 64 million pixels", width, height));
  if (isCutShort(file, width, std::abs(int64_t{height}))) throw InputError(path.string(), "is cut short");
  const std::unique_ptr<stbi_us, void (*)(void*)> pixels(
      stbi_load_16_from_memory(bytes, size, &width, &height, &channels, 4), stbi_image_free);
  if (!pixels || width == 0 || height == 0) throw InputError(path.string(), "is damaged or cut short");

  const int orientation = exifOrientation(file);
  const bool transposed = orientation >= 5;
  const bool mirrorX = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool mirrorY = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Array picture({DType::F32, {transposed ? width : height, transposed ? height : width, 4}});
  const std::span<float> rgba = picture.floats();
  const stbi_us* from = pixels.get();
  for (int64_t y = 0; y < height; ++y) {
    for (int64_t x = 0; x < width; ++x) {
      const int64_t column = mirrorX ? width - 1 - x : x;
      const int64_t row = mirrorY ? height - 1 - y : y;
      const int64_t to = transposed ? column * height + row : row * width + column;
      for (int64_t channel = 0; channel < 4; ++channel) rgba[4 * to + channel] = static_cast<float>(*from++) / 65535;
    }
  }
  return picture;
}

PixelFrames readFrames(const Path& path) {
  const Array first = readPicture(path);
  PixelFrames frames{static_cast<int>(first.shape()[0]), static_cast<int>(first.shape()[1])};
  if (lowerCase(path.extension().string()) != ".gif") {
    frames.pixels.resize(first.size() / 4);
    for (int64_t at = 0; at < first.size(); ++at)
      frames.pixels[at / 4] |= static_cast<uint32_t>(std::lround(255 * first.floats()[at])) << 8 * (at % 4);
    return frames;
  }

  const std::string file = readFile(path, 512 << 20);
  if (!file.ends_with(';')) throw InputError(path.string(), "is cut short");
  // Each frame of a film begins with these bytes, so the limit is known before any is decoded.
  int64_t stated = 0;
  for (size_t at = file.find("\x21\xf9\x04"); at != std::string::npos; at = file.find("\x21\xf9\x04", at + 1)) ++stated;
  if (stated * frames.height * frames.width > maxPixels)
    throw InputError(path.string(), fmt::format("has {} frames of {}×{}; the limit is 64 million pixels in all", stated,
                                                frames.width, frames.height));
  int count = 0;
  int channels = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> bytes(
      stbi_load_gif_from_memory(reinterpret_cast<const stbi_uc*>(file.data()), static_cast<int>(file.size()), nullptr,
                                &frames.width, &frames.height, &count, &channels, 4),
      stbi_image_free);
  if (!bytes || count == 0) throw InputError(path.string(), "is damaged, or is not a GIF");
  frames.pixels.resize(int64_t{count} * frames.height * frames.width);
  std::memcpy(frames.pixels.data(), bytes.get(), 4 * frames.pixels.size());
  return frames;
}

Array fitWithAlpha(const Array& rgba, int height, int width) {
  const int64_t fromHeight = rgba.shape()[0];
  const int64_t fromWidth = rgba.shape()[1];
  const double scale = std::min(height / static_cast<double>(fromHeight), width / static_cast<double>(fromWidth));
  const int64_t rows = std::max<int64_t>(1, std::llround(scale * static_cast<double>(fromHeight)));
  const int64_t columns = std::max<int64_t>(1, std::llround(scale * static_cast<double>(fromWidth)));
  const std::span<const float> pixels = rgba.floats();

  // In units where a pixel is `cells` long and a cell is `length`, overlaps are whole numbers.
  const auto overlap = [](int64_t pixel, int64_t cell, int64_t length, int64_t cells) {
    return static_cast<double>(std::min((pixel + 1) * cells, (cell + 1) * length) -
                               std::max(pixel * cells, cell * length));
  };
  Array fitted({DType::F32, {4, height, width}});
  for (int64_t cell = 0; cell < rows * columns; ++cell) {
    const int64_t row = cell / columns;
    const int64_t column = cell % columns;
    std::array<double, 4> total{};
    for (int64_t y = row * fromHeight / rows; y * rows < (row + 1) * fromHeight; ++y) {
      for (int64_t x = column * fromWidth / columns; x * columns < (column + 1) * fromWidth; ++x) {
        const float* pixel = &pixels[4 * (y * fromWidth + x)];
        const double weight = overlap(y, row, fromHeight, rows) * overlap(x, column, fromWidth, columns) * pixel[3];
        for (int channel = 0; channel < 4; ++channel) total.at(channel) += weight * (channel == 3 ? 1 : pixel[channel]);
      }
    }
    for (int64_t channel = 0; channel < 4; ++channel) {
      fitted.floats()[(channel * height + row + (height - rows) / 2) * width + column + (width - columns) / 2] =
          static_cast<float>(total.at(channel) / static_cast<double>(fromHeight * fromWidth));
    }
  }
  return fitted;
}

Array fitPicture(const Array& rgba, int height, int width) {
  const Array fitted = fitWithAlpha(rgba, height, width);
  const bool inkIsShape = isDarkInkOnNothing(rgba.floats());
  const int64_t cells = int64_t{height} * width;
  Array colours({DType::F32, {3, height, width}});
  for (int64_t channel = 0; channel < 3; ++channel) {
    std::ranges::copy(fitted.floats().subspan((inkIsShape ? 3 : channel) * cells, cells),
                      colours.floats().begin() + channel * cells);
  }
  return colours;
}

Array thresholded(const Array& rgb, bool colour, double threshold) {
  Array result({DType::F32, {colour ? 3 : 1, rgb.shape()[1], rgb.shape()[2]}});
  const std::span<const float> from = rgb.floats();
  const std::span<float> bits = result.floats();
  for (size_t at = 0, cells = bits.size(); at < cells; ++at) {
    bits[at] =
        (colour ? from[at] : 0.299 * from[at] + 0.587 * from[cells + at] + 0.114 * from[2 * cells + at]) > threshold
            ? 1
            : 0;
  }
  return result;
}

}  // namespace kiln
