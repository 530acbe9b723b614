#pragma once

#include "engine/automata/palette.h"

namespace kiln::automata {

/// A picture in full colour, on a grid.
struct Artwork {
  Array cells;  ///< [4, height, width]: red, green and blue multiplied by alpha, and alpha.
  Palette::Colour ground;
  std::vector<std::string> notes{};  ///< What was done to the picture.
};

/// From [height, width, 4] pixels. They keep their size if they fit, and otherwise shrink to five ninths of the grid.
/// In an opaque picture, a plain ground that reaches the edge becomes transparent.
Artwork artworkOf(Array pixels, int height, int width);

/// From painted colours on the grid, [3, height, width], where black is the ground.
Artwork paintedArtwork(const Array& colours);

}  // namespace kiln::automata
