#include <fmt/format.h>

#include "engine/tensor/graph.h"
#include "engine/tensor/ops.h"

namespace kiln {
namespace {

/// [batch, rows, columns, window pixels, channels] of every place where the window fits.
Tensor patchesOf(const Tensor& pictures, int64_t windowHeight, int64_t windowWidth, int64_t stride) {
  const int64_t width = pictures.size(2);
  const int64_t rows = (pictures.size(1) - windowHeight) / stride + 1;
  const int64_t columns = (width - windowWidth) / stride + 1;
  Array pixels({DType::I32, {rows, columns, windowHeight * windowWidth}});
  auto next = pixels.ints().begin();
  for (int64_t place = 0; place < rows * columns; ++place) {
    const int64_t corner = stride * (place / columns * width + place % columns);
    for (int64_t within = 0; within < windowHeight * windowWidth; ++within)
      *next++ = static_cast<int32_t>(corner + within / windowWidth * width + within % windowWidth);
  }
  const Tensor flat = reshape(pictures, {pictures.size(0), pictures.size(1) * width, pictures.size(3)});
  return gather(flat, constant(std::move(pixels)), 1);
}

/// [batch, rows, size, columns, size, channels]
Tensor blocksOf(std::string_view op, const Tensor& pictures, int64_t size) {
  if (pictures.rank() != 4 || size < 1 || size > std::min(pictures.size(1), pictures.size(2)))
    failOp(op, {pictures}, fmt::format("needs [batch, height, width, channels] that hold a block of {0}×{0}", size));
  const int64_t rows = pictures.size(1) / size;
  const int64_t columns = pictures.size(2) / size;
  const Tensor whole = slice(slice(pictures, 1, 0, rows * size), 2, 0, columns * size);
  return reshape(whole, {pictures.size(0), rows, size, columns, size, pictures.size(3)});
}

}  // namespace

Tensor conv2d(const Tensor& pictures, const Tensor& weight, int64_t padding, int64_t stride) {
  if (pictures.rank() != 4 || weight.rank() != 4 || pictures.size(3) != weight.size(2))
    failOp("conv2d", {pictures, weight},
           "needs [batch, height, width, channels] and [height, width, channels, filters]");
  if (padding < 0 || stride < 1) failOp("conv2d", {pictures, weight}, "needs a padding from 0 and a stride from 1");
  const Tensor padded = padding == 0 ? pictures : pad(pad(pictures, 1, padding, padding), 2, padding, padding);
  if (weight.size(0) < 1 || weight.size(1) < 1 || weight.size(0) > padded.size(1) || weight.size(1) > padded.size(2))
    failOp("conv2d", {pictures, weight}, "the filter does not fit in the picture");
  const Tensor patches = patchesOf(padded, weight.size(0), weight.size(1), stride);
  const int64_t places = patches.size(0) * patches.size(1) * patches.size(2);
  const int64_t each = weight.size(0) * weight.size(1) * weight.size(2);
  const Tensor product = matmul(reshape(patches, {places, each}), reshape(weight, {each, weight.size(3)}));
  return reshape(product, {patches.size(0), patches.size(1), patches.size(2), weight.size(3)});
}

Tensor maxPool2d(const Tensor& pictures, int64_t size) { return max(blocksOf("maxPool2d", pictures, size), {2, 4}); }

Tensor meanPool2d(const Tensor& pictures, int64_t size) { return mean(blocksOf("meanPool2d", pictures, size), {2, 4}); }

}  // namespace kiln
