#include "engine/io/cell_pictures.h"

#include <cstddef>
extern "C" {
#include <cgif.h>
}
// Some distributions have stb only as a header.
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/io/pattern.h"
#include "engine/io/picture.h"

namespace kiln {
namespace {

int levelOf(float value, int most) {
  return value > 0 ? static_cast<int>(std::lround(std::min(value, 1.F) * static_cast<float>(most))) : 0;
}

struct IndexedCells {
  std::vector<uint8_t> palette;  ///< Red, green and blue of each entry.
  std::vector<uint8_t> indices;
};

/// Colours that agree in a box of this side share an entry, the first of them. Nothing if that takes too many.
std::optional<IndexedCells> indexed(const Array& cells, int box) {
  const int64_t count = cells.shape()[1] * cells.shape()[2];
  std::map<std::array<int, 3>, uint8_t> entries;
  IndexedCells result;
  for (int64_t cell = 0; cell < count; ++cell) {
    std::array<int, 3> colour{};
    for (int part = 0; part < 3; ++part)
      colour.at(part) = levelOf(cells.floats()[part % cells.shape()[0] * count + cell], 255);
    const auto [entry, isNew] =
        entries.try_emplace({colour[0] / box, colour[1] / box, colour[2] / box}, entries.size());
    if (entries.size() > 256) return std::nullopt;
    if (isNew) result.palette.insert(result.palette.end(), colour.begin(), colour.end());
    result.indices.push_back(entry->second);
  }
  return result;
}

}  // namespace

Array readCells(const Path& path, int channels) {
  const std::string suffix = lowerCase(path.extension().string());
  if (suffix == ".rle" || suffix == ".cells") return parsePattern(readFile(path, 1 << 30), path.string()).cells;
  const Array rgba = readPicture(path);
  return thresholded(
      fitPicture(rgba, static_cast<int>(rgba.shape()[0]), static_cast<int>(rgba.shape()[1]), channels == 3),
      channels == 3, 0.5);
}

void writePattern(const Path& path, const Pattern& pattern) {
  replaceFile(path, lowerCase(path.extension().string()) == ".cells" ? toCells(pattern) : toRle(pattern));
}

std::string encodePng(const Array& cells) {
  const Shape& shape = cells.shape();
  const int64_t count = shape[1] * shape[2];
  const std::span<const float> values = cells.floats();
  std::vector<uint8_t> pixels(values.size());
  for (int64_t at = 0; at < std::ssize(values); ++at)
    pixels[at % count * shape[0] + at / count] = levelOf(values[at], 255);
  std::string file;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &file, static_cast<int>(shape[2]), static_cast<int>(shape[1]),
                             static_cast<int>(shape[0]), pixels.data(), 0) == 0) {
    throw Error("the picture is too large to write as a PNG");
  }
  return file;
}

struct GifEncoder::State {
  void write(uint16_t hundredths) {
    CGIF_FrameConfig frame{};
    frame.attrFlags = CGIF_FRAME_ATTR_USE_LOCAL_TABLE;
    frame.pLocalPalette = palette.data();
    frame.numLocalPaletteEntries = palette.size() / 3;
    frame.pImageData = pixels.data();
    frame.delay = hundredths;
    if (!pixels.empty() && cgif_addframe(gif.get(), &frame) != CGIF_OK)
      throw Error("a frame of the GIF could not be written");
  }

  int64_t scale = 1;
  uint16_t delay = 0;
  std::vector<uint8_t> palette;
  std::string file;
  std::vector<uint8_t> pixels;  // The latest frame, which waits to learn whether it is the last.
  std::unique_ptr<CGIF, int (*)(CGIF*)> gif{nullptr, cgif_close};
};

GifEncoder::GifEncoder(const Shape& cells, int side, int framesPerSecond) : state_(std::make_unique<State>()) {
  const int64_t longest = std::max(cells[1], cells[2]);
  if (longest > UINT16_MAX) throw Error("a GIF can be at most 65,535 pixels a side");
  state_->scale = std::max<int64_t>(1, side / longest);
  state_->delay = std::max(2, 100 / framesPerSecond);  // Browsers slow a shorter one down.

  CGIF_Config config{};
  config.attrFlags = CGIF_ATTR_IS_ANIMATED | CGIF_ATTR_NO_GLOBAL_TABLE;
#ifdef CGIF_GEN_KEEP_IDENT_FRAMES
  config.genFlags = CGIF_GEN_KEEP_IDENT_FRAMES;  // A frame is a step. Releases without this flag keep them anyway.
#endif
  config.width = cells[2] * state_->scale;
  config.height = cells[1] * state_->scale;
  config.pContext = &state_->file;
  config.pWriteFn = [](void* to, const uint8_t* data, const size_t size) {
    static_cast<std::string*>(to)->append(reinterpret_cast<const char*>(data), size);
    return 0;
  };
  state_->gif.reset(cgif_newgif(&config));
  if (!state_->gif) throw Error("the GIF could not be started");
}

GifEncoder::~GifEncoder() = default;

void GifEncoder::add(const Array& cells) {
  state_->write(state_->delay);
  std::optional<IndexedCells> frame;
  for (int box = 1; !frame; box += 1 + box / 2) frame = indexed(cells, box);
  const Shape& shape = cells.shape();
  const int64_t scale = state_->scale;
  state_->palette = frame->palette;
  state_->pixels.clear();
  for (int64_t y = 0; y < shape[1] * scale; ++y) {
    for (int64_t x = 0; x < shape[2]; ++x)
      state_->pixels.insert(state_->pixels.end(), scale, frame->indices[y / scale * shape[2] + x]);
  }
}

std::string GifEncoder::finish() {
  state_->write(100);
  if (cgif_close(state_->gif.release()) != CGIF_OK) throw Error("the GIF could not be finished");
  return std::move(state_->file);
}

}  // namespace kiln
