#include "tests/support/pictures.h"

#include <fmt/format.h>

#include "engine/base/random.h"
#include "engine/io/cell_pictures.h"
#include "tests/support/suite.h"

namespace kiln::test {

data::Cases linePictures(int count, uint32_t seed) {
  data::Cases cases{.picture = {10, 12}};
  Random random(seed);
  std::vector<uint8_t> pixels(static_cast<size_t>(count) * cases.picture.pixels());
  for (uint8_t& pixel : pixels) pixel = static_cast<uint8_t>(random.below(40));
  for (int index = 0; index < count; ++index) {
    const int down = index % 3 == 0 ? 0 : 1;
    const int right = index % 3 == 1 ? 0 : 1;
    const int y = 4 + random.below(2);
    const int x = 4 + random.below(3);
    for (int along = -3; along <= 3; ++along)
      pixels[(index * 10 + y + along * down) * 12 + x + along * right] = static_cast<uint8_t>(200 + random.below(56));
  }
  cases.setPixels(std::move(pixels));
  for (int index = 0; index < count; ++index) cases.labels[index] = std::to_string(index % 3);
  return cases;
}

std::string idxOf(const std::vector<int>& shape, std::span<const uint8_t> bytes) {
  std::string content{'\0', '\0', '\x08', static_cast<char>(shape.size())};
  for (const int size : shape) {
    for (const int shift : {24, 16, 8, 0}) content += static_cast<char>(size >> shift);
  }
  return content.append(bytes.begin(), bytes.end());
}

Path writeIdxPictures(const Path& folder, const std::string& name, const data::Cases& cases) {
  std::vector<uint8_t> labels;
  labels.reserve(cases.labels.size());
  for (const std::string& label : cases.labels) labels.push_back(static_cast<uint8_t>(std::stoi(label)));
  replaceFile(folder / (name + "-labels-idx1-ubyte"), idxOf({cases.count()}, labels));
  Path file = folder / (name + "-images-idx3-ubyte");
  replaceFile(file, idxOf({cases.count(), cases.picture.height, cases.picture.width}, *cases.pixels));
  return file;
}

std::string pngOf(const data::Cases& cases, int index, int zoom) {
  const int64_t height = int64_t{zoom} * cases.picture.height;
  const int64_t width = int64_t{zoom} * cases.picture.width;
  Array cells({DType::F32, {cases.channels, height, width}});
  for (int64_t at = 0; at < cells.size(); ++at) {
    const int64_t pixel = at / width % height / zoom * cases.picture.width + at % width / zoom;
    cells.floats()[at] = static_cast<float>(cases.pixelsOf(index)[pixel * cases.channels + at / width / height]) / 255;
  }
  return encodePng(cells);
}

void writePictureClasses(const Path& folder, const data::Cases& cases) {
  for (int index = 0; index < cases.count(); ++index) {
    makeFolder(folder / cases.labels[index]);
    replaceFile(folder / cases.labels[index] / fmt::format("{:03}.png", index), pngOf(cases, index),
                Durability::Cached);
  }
}

std::string trainingLines(int count) {
  return "data.train=" + writeIdxPictures(scratchFolder(), "train", linePictures(count)).string();
}

}  // namespace kiln::test
