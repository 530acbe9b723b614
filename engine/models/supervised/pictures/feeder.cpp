#include "engine/models/supervised/pictures/feeder.h"

#include <numbers>

#include "engine/models/supervised/pictures/sample.h"
#include "engine/models/supervised/tiles.h"

namespace kiln::supervised {
namespace {

/// The mesh of `SamplePictures` for an affine map about the picture's middle, plus noise.
Tensor randomMesh(int64_t tiles, data::PictureSize size, const data::Augmentation& most, RandomKey key) {
  const auto within = [&](double bound) {
    ++key.stream;
    return bound * (2 * randomUniform({tiles, 1, 1, 1, tileCases}, key) - 1);
  };
  const auto pointsAlong = [](int pixels, const Shape& shape) {
    return reshape((arange(meshSide) / (meshSide - 1) - 0.5) * (pixels - 1), shape);
  };
  constexpr double degree = std::numbers::pi / 180;
  const Tensor y = pointsAlong(size.height, {meshSide, 1, 1});
  const Tensor x = pointsAlong(size.width, {meshSide, 1});
  const Tensor turn = within(most.rotation * degree);
  const Tensor scale = 1 + within(most.zoom);
  const Tensor mirrored = most.mirrors ? where(within(1) < 0, -x, x) : x;
  const Tensor slanted = mirrored + tan(within(most.shear * degree)) * y;
  const Tensor down = scale * (sin(turn) * slanted + cos(turn) * y) + within(most.shift) - y;
  const Tensor right = scale * (cos(turn) * slanted - sin(turn) * y) + within(most.shift) - x;
  const Tensor mesh = where(reshape(arange(2), {2, 1, 1, 1}), right, down);
  ++key.stream;
  return mesh + most.distortion * randomNormal(mesh.shape(), key);
}

/// The values are [tiles, pixels, channels, 1, tileCases].
Tensor featuresOfPixels(const Tensor& values, const data::Schema& schema) {
  if (schema.encoding == data::Encoding::Scaled) {
    std::vector<float> means;
    std::vector<float> deviations;
    for (const data::Schema::Channel& channel : schema.channels) {
      means.push_back(static_cast<float>(channel.mean));
      deviations.push_back(static_cast<float>(channel.deviation));
    }
    const Shape shape{values.size(2), 1, 1};
    return (values - constant(Array(shape, means))) / constant(Array(shape, deviations));
  }
  const auto column = [](const std::vector<float>& cuts) { return constant(Array({std::ssize(cuts), 1}, cuts)); };
  std::vector<float> lower(schema.channels[0].cuts.begin(), schema.channels[0].cuts.end());
  if (schema.encoding == data::Encoding::Thermometer) return cast(values > column(lower), DType::F32);
  std::vector<float> upper = lower;
  lower.insert(lower.begin(), -1);
  upper.push_back(256);
  return cast(logicalAnd(values > column(lower), values <= column(upper)), DType::F32);
}

TensorType wordsFor(int64_t bytes) { return {DType::I32, {ceilDiv(bytes, 4)}}; }

}  // namespace

PictureFeeder::PictureFeeder(const data::Cases& cases, int batch, int64_t residentBytes)
    : cases_(cases),
      numbers_({ceilDiv(batch, tileCases), tileCases}, DType::I32),
      hostNumbers_(numbers_.type()),
      table_(0) {
  if (std::ssize(*cases.pixels) <= residentBytes) {
    Array words(wordsFor(std::ssize(*cases.pixels)));
    std::ranges::copy(std::as_bytes(std::span(*cases.pixels)), words.bytes().begin());
    table_ = constant(std::move(words));
  } else {
    hostStreamed_ = Array(wordsFor(numbers_.size() * std::ssize(cases.pixelsOf(0))));
    table_ = streamed_.emplace(hostStreamed_.shape(), DType::I32);
  }
}

Tensor PictureFeeder::features(const data::Schema& schema, const data::Augmentation& augmentation,
                               const RandomKey& key) const {
  const int64_t tiles = numbers_.size(0);
  std::vector<Tensor> inputs{table_, numbers_};
  if (augmentation != data::Augmentation()) inputs.push_back(randomMesh(tiles, cases_.picture, augmentation, key));
  const Tensor values = makeOp<SamplePictures>(inputs, cases_.picture, cases_.channels);
  const Tensor features = featuresOfPixels(reshape(values, {tiles, -1, cases_.channels, 1, tileCases}), schema);
  return reshape(features, {tiles, -1, tileCases});
}

void PictureFeeder::put(Program& program, std::span<const int> indices) {
  for (int item = 0; item < hostNumbers_.size(); ++item) {
    const int index = indices[std::min(item, countOf(indices) - 1)];
    hostNumbers_.ints()[item] = streamed_ ? item : index;
    if (!streamed_) continue;
    const std::span<const std::byte> bytes = std::as_bytes(cases_.pixelsOf(index));
    std::ranges::copy(bytes, hostStreamed_.bytes().begin() + item * std::ssize(bytes));
  }
  if (streamed_) program.set(*streamed_, hostStreamed_);
  program.set(numbers_, hostNumbers_);
}

}  // namespace kiln::supervised
