#pragma once

#include <optional>
#include <string>

#include "engine/base/fields.h"

namespace kiln::data {

inline constexpr int longestPictureSide = 256;

enum class Colour : uint8_t { Auto, Grey, Rgb };

/// What every picture is made into as it is read.
struct PictureReading {
  int width = 0;  ///< At 0, it goes by the pictures.
  int height = 0;
  Colour colour = Colour::Auto;
  bool mayInvert = true;
  std::optional<int> ground{};  ///< The brightness that a model's training pictures had all around.

  bool operator==(const PictureReading&) const = default;
};

/// The most that a training picture is changed by, each time that it is drawn.
struct Augmentation {
  double rotation = 0;  ///< In degrees, as is the shear.
  double shear = 0;
  double zoom = 0;   ///< A share of the size.
  double shift = 0;  ///< In pixels, as is the distortion, which is a standard deviation.
  double distortion = 0;
  bool mirrors = false;

  bool operator==(const Augmentation&) const = default;
};

Fields describe(PictureReading& reading, bool applies);
Fields describe(Augmentation& augmentation, bool applies);

}  // namespace kiln::data
