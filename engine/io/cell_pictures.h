#pragma once

#include <memory>

#include "engine/base/files.h"
#include "engine/io/pattern.h"

/// Grids as picture files and back. Cells are [1, height, width] for grey or [3, height, width] for colour.
namespace kiln {

/// A Life pattern (.rle, .cells) or a picture, as zeros and ones: a cell for each pixel, white being 1.
Array readCells(const Path& path, int channels);

/// As RLE, or as plain text if the name ends in .cells.
void writePattern(const Path& path, const Pattern& pattern);

std::string encodePng(const Array& cells);

/// A looping GIF in which each cell is a sharp square. A frame of up to 256 colours keeps them exactly.
class GifEncoder {
 public:
  /// Small grids are enlarged to about `side` pixels. Throws Error for a grid that no GIF can hold.
  explicit GifEncoder(const Shape& cells, int side = 384, int framesPerSecond = 10);
  ~GifEncoder();

  void add(const Array& cells);
  /// The last frame stays for a second before the film starts again.
  std::string finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kiln
