#pragma once

#include "engine/data/cases.h"
#include "engine/data/settings.h"
#include "engine/tensor/array.h"

namespace kiln::data {

/// The mean of one picture's outermost pixels, over all channels.
double edgeBrightness(std::span<const uint8_t> pixels, PictureSize size);

/// Makes cases of one size from pictures of any, and keeps account of what that took.
class PictureFitter {
 public:
  /// Throws InputError if so many would be past the limit.
  /// - usual: the size to take where the reading names none
  PictureFitter(const PictureReading& reading, PictureSize usual, int64_t count, const std::string& source);

  /// [height, width, 4] from 0 to 1.
  void add(const Array& rgba);
  /// [height, width, channels]: grey or colour, either of which may be followed by alpha.
  void add(std::span<const uint8_t> pixels, PictureSize size);
  Cases finish(Notes& notes) &&;

 private:
  void addFitted(std::span<const uint8_t> pixels);

  PictureReading reading_;
  PictureSize size_;
  int64_t count_;
  std::string source_;
  int channels_;  // It rises to 3 with the first picture that has colour, if the reading leaves that open.
  std::vector<uint8_t> pixels_;
  int64_t resized_ = 0;
  int64_t greyed_ = 0;
  int64_t inverted_ = 0;
  int64_t transparent_ = 0;
};

}  // namespace kiln::data
