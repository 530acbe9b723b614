#pragma once

#include "engine/data/cases.h"
#include "engine/tensor/tensor.h"

namespace kiln::supervised {

/// The points along each side of a mesh. Those at its ends lie on the picture's outermost pixels.
inline constexpr int meshSide = 4;

/// Takes pictures from a table of bytes, four to an integer, as floats from 0 to 255.
/// (table [words], numbers [tiles, tileCases], and perhaps a mesh) to [tiles, pixels × channels, tileCases].
///
/// A mesh is [tiles, 2, meshSide, meshSide, tileCases]: how far down, and how far right, each of its points looks for
/// its value. Both that and the picture are interpolated linearly, and beyond its edge the picture goes on as it ends.
class SamplePictures final : public Op {
 public:
  SamplePictures(data::PictureSize size, int channels) : size_(size), channels_(channels) {}

  [[nodiscard]] data::PictureSize size() const { return size_; }
  [[nodiscard]] int channels() const { return channels_; }
  [[nodiscard]] std::string name() const override { return "samplePictures"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;

 private:
  data::PictureSize size_;
  int channels_;
};

}  // namespace kiln::supervised
