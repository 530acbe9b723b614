#include "engine/io/grid_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <optional>
#include <set>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/io/cell_pictures.h"
#include "engine/io/folder_files.h"
#include "engine/io/picture.h"

namespace kiln {
namespace {

constexpr uint32_t black = 0xff000000;
constexpr uint32_t white = 0xffffffff;

int partOf(uint32_t pixel, int part) { return static_cast<int>(pixel >> 8 * part & 255); }
bool isClear(uint32_t pixel) { return partOf(pixel, 3) < 128; }
int brightnessOf(uint32_t pixel) {
  return (299 * partOf(pixel, 0) + 587 * partOf(pixel, 1) + 114 * partOf(pixel, 2)) / 1000;
}
std::string suffixOf(const Path& file) { return lowerCase(file.extension().string()); }

/// Numbers are padded, so that 2.png comes before 10.png.
std::string sortKey(const Path& file) {
  constexpr size_t padded = 20;
  const std::string text = lowerCase(file.string());
  std::string key;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool beginsNumber = std::isdigit(static_cast<unsigned char>(text[at])) &&
                              (at == 0 || !std::isdigit(static_cast<unsigned char>(text[at - 1])));
    if (beginsNumber) {
      const size_t digits = std::min(text.find_first_not_of("0123456789", at), text.size()) - at;
      key.append(padded - std::min(digits, padded), '0');
    }
    key += text[at];
  }
  return key;
}

/// The pictures at one path, before their colours have a meaning.
struct Pictures {
  PixelFrames frames;
  std::vector<Grids::Origin> origins;
  bool hasPatterns = false;
};

PixelFrames framesOfPattern(const Path& file) {
  const Array cells = readCells(file, 1);
  PixelFrames frames{static_cast<int>(cells.shape()[1]), static_cast<int>(cells.shape()[2])};
  for (const float cell : cells.floats()) frames.pixels.push_back(cell != 0 ? white : black);
  return frames;
}

/// A film is an animated GIF, or the files of one folder.
Pictures readPictures(const Path& path) {
  std::vector<Path> files = filesBelow(path, gridSuffixes());
  if (files.empty()) throw InputError(path.string(), "holds no pictures and no .rle or .cells patterns");
  std::ranges::sort(files, {},
                    [](const Path& file) { return std::pair(sortKey(file.parent_path()), sortKey(file.filename())); });

  Pictures pictures;
  PixelFrames& all = pictures.frames;
  Path film;
  int films = 0;
  for (const Path& file : files) {
    const bool isPattern = suffixOf(file) == ".rle" || suffixOf(file) == ".cells";
    const PixelFrames frames = isPattern ? framesOfPattern(file) : readFrames(file);
    if (!all.pixels.empty() && (frames.height != all.height || frames.width != all.width)) {
      throw InputError(file.string(), fmt::format("is {}×{}, but {} is {}×{}; all must have one size", frames.width,
                                                  frames.height, files[0].filename().string(), all.width, all.height));
    }
    if (std::ssize(all.pixels) + std::ssize(frames.pixels) > 2 * mostGridValues)
      throw InputError(path.string(), fmt::format("holds more than the limit of {} pixels", 2 * mostGridValues));
    const Path own = frames.count() > 1 ? file : file.parent_path();
    if (own != film) ++films;
    film = own;
    for (int index = 0; index < frames.count(); ++index)
      pictures.origins.push_back({file.string(), frames.count() > 1 ? index : -1, films});
    pictures.hasPatterns |= isPattern;
    all.height = frames.height;
    all.width = frames.width;
    all.pixels.insert(all.pixels.end(), frames.pixels.begin(), frames.pixels.end());
  }
  return pictures;
}

/// What the pixels of a set of pictures mean.
class Legend {
 public:
  void see(const Pictures& pictures) {
    const PixelFrames& frames = pictures.frames;
    side_ = pictures.hasPatterns ? 1 : std::gcd(side_, std::gcd(frames.height, frames.width));
    for (int64_t at = 0; at < std::ssize(frames.pixels); ++at) {
      const uint32_t pixel = frames.pixels[at];
      const auto x = static_cast<int>(at % frames.width);
      const auto y = static_cast<int>(at / frames.width % frames.height);
      if (x > 0 && pixel != frames.pixels[at - 1]) side_ = std::gcd(side_, x);
      if (y > 0 && pixel != frames.pixels[at - frames.width]) side_ = std::gcd(side_, y);
      if (isClear(pixel)) continue;
      if (colours_.size() <= 2) colours_.insert(pixel | black);
      isGrey_ = isGrey_ && (partOf(pixel, 0) > 127) == (partOf(pixel, 1) > 127) &&
                (partOf(pixel, 0) > 127) == (partOf(pixel, 2) > 127);
    }
  }

  [[nodiscard]] Grids gridsOf(const Pictures& pictures) const {
    const PixelFrames& frames = pictures.frames;
    Grids grids{frames.height / side_, frames.width / side_, colours_.size() <= 2 || isGrey_ ? 1 : 3, side_,
                pictures.origins};
    if (std::max(grids.height, grids.width) > 4096 || grids.count() * grids.cells() * grids.channels > mostGridValues) {
      throw InputError(pictures.origins[0].file, fmt::format("makes {}; the limits are 4096 cells a side and {} values",
                                                             grids.description(), mostGridValues));
    }
    for (int grid = 0; grid < grids.count(); ++grid) {
      for (int64_t cell = 0; cell < grids.cells(); ++cell) {
        const int64_t row = int64_t{grid} * frames.height + cell / grids.width * side_;
        const uint32_t pixel = frames.pixels[row * frames.width + cell % grids.width * side_];
        for (int channel = 0; channel < grids.channels; ++channel) {
          const std::optional<int8_t> value = valueOf(pixel, channel);
          if (!value) {
            throw InputError(
                pictures.origins[grid].file,
                fmt::format("{} has the colour #{:02x}{:02x}{:02x}, which is neither 0 nor 1; use two colours, or full "
                            "red, green and blue for three channels",
                            grids.placeOf(grid, cell), partOf(pixel, 0), partOf(pixel, 1), partOf(pixel, 2)));
          }
          grids.values.push_back(*value);
        }
      }
    }
    return grids;
  }

 private:
  /// Of two colours, the brighter is 1. With more, each of red, green and blue must be near an end of its range.
  [[nodiscard]] std::optional<int8_t> valueOf(uint32_t pixel, int channel) const {
    if (isClear(pixel)) return Grids::unknown;
    if (colours_.size() == 2) return int8_t{(pixel | black) == std::ranges::max(colours_, {}, brightnessOf)};
    const int level = partOf(pixel, channel);
    if (level > 63 && level < 192) return std::nullopt;
    return int8_t{level >= 192};
  }

  int side_ = 0;                // The largest that makes every cell one colour.
  std::set<uint32_t> colours_;  // Up to three of them.
  bool isGrey_ = true;
};

}  // namespace

std::vector<Grids> readGrids(const std::vector<Path>& paths) {
  std::vector<Grids> all(paths.size());
  std::vector<Pictures> pictures(paths.size());
  Legend legend;
  for (size_t i = 0; i < paths.size(); ++i) {
    if (suffixOf(paths[i]) == ".npy") {
      all[i] = readArrayGrids(paths[i]);
    } else {
      pictures[i] = readPictures(paths[i]);
      legend.see(pictures[i]);
    }
  }
  for (size_t i = 0; i < paths.size(); ++i) {
    if (!pictures[i].origins.empty()) all[i] = legend.gridsOf(pictures[i]);
  }
  return all;
}

}  // namespace kiln
