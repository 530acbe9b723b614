#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace kiln::data {

/// The most values that one set of cases may hold.
inline constexpr int64_t mostValues = int64_t{1} << 29;

/// The file that some cases come from, and their cell in its column of groups.
struct Provenance {
  std::string file;
  std::string group{};
};

/// Where in its file a case is.
struct Place {
  int part = 0;       ///< Among the cases' parts. Each unbroken series has its own.
  int number = 0;     ///< From 1: the case, or the last of its rows. 0 for a whole file.
  int firstLine = 0;  ///< 0 in a file without lines.
  int lastLine = 0;
  int64_t step = 0;  ///< Its first, with all series in order of time and end to end.
  double start = 0;  ///< Of a window: the time since its file's first row, or without a rate the steps.
  double end = 0;
  std::string stamp{};  ///< As the file spells it: the time of a window's first row, or of a forecast's last.
};

struct PictureSize {
  int height = 0;
  int width = 0;

  [[nodiscard]] int pixels() const { return height * width; }
  auto operator<=>(const PictureSize&) const = default;
};

/// Series of any lengths, each with what is to be learned about it. A table's row is a series of one step. A picture's
/// steps are its pixels, row by row, which are kept as bytes in place of the values.
struct Cases {
  int channels = 1;
  std::vector<float> values{};        ///< [steps, channels], case after case. A gap is NaN.
  std::vector<int64_t> ends{};        ///< In steps.
  std::vector<std::string> labels{};  ///< As spelled: one for each case, empty where unknown.
  std::vector<float> targets{};       ///< The same number for each case, if any. Unknown ones are NaN.
  bool labelsAreNumbers = false;      ///< Whether the file says that they are to be regressed.
  double rate = 0;                    ///< Samples a second, where known.
  std::vector<double> origins{};  ///< What each channel's values are counted from; see `OriginFinder`. May be empty.
  double targetOrigin = 0;
  std::vector<Provenance> parts{};
  std::vector<Place> places{};  ///< One for each case, or none.

  PictureSize picture{};
  std::shared_ptr<const std::vector<uint8_t>> pixels{};  ///< [cases, height, width, channels]

  [[nodiscard]] bool arePictures() const { return pixels != nullptr; }
  [[nodiscard]] std::span<const uint8_t> pixelsOf(int index) const;
  [[nodiscard]] double origin(int channel) const { return origins.empty() ? 0 : origins[channel]; }

  [[nodiscard]] int count() const { return static_cast<int>(ends.size()); }
  [[nodiscard]] int length(int index) const {
    return static_cast<int>(ends[index] - (index == 0 ? 0 : ends[index - 1]));
  }
  [[nodiscard]] int longest() const;
  [[nodiscard]] int shortest() const;
  [[nodiscard]] std::span<const float> series(int index) const;
  [[nodiscard]] std::span<const float> targetsOf(int index) const;
  [[nodiscard]] int64_t gaps() const;
  /// Such as "fruit.csv, line 7", "high/3.wav" or "walk.csv, lines 2 to 101, at 12:00:04".
  [[nodiscard]] std::string nameOf(int index) const;

  /// Throws Error beyond `mostValues`.
  void add(std::span<const float> series, std::string label = {}, std::span<const float> wanted = {});
  /// Sets the values and their origins, from [steps, channels].
  void setValues(std::span<const double> exact);
  /// Makes unlabelled cases of these bytes, with the size and the channels that it has.
  void setPixels(std::vector<uint8_t> bytes);
  [[nodiscard]] Cases subset(std::span<const int> indices) const;
  /// Up to so many, with the labels taking turns.
  [[nodiscard]] Cases sample(int most) const;
};

}  // namespace kiln::data
