#pragma once

#include <string>
#include <string_view>

#include "engine/tensor/array.h"

/// Small pictures as text: a line for each row, with . for black, # for white, and R G B C M Y for colours.
namespace kiln {

/// Zeros and ones, [3 or 1, height, width]. Without colour any paint is white, which keeps the shape.
/// Throws InputError, naming the place of a wrong letter.
Array parsePainting(std::string_view text, bool colour);

std::string toPainting(const Array& cells);

/// An ink is the bits of red, green and blue, red being the lowest. Outside the cells, these read 0 and paint nothing.
int inkAt(const Array& cells, int x, int y);
void paintCell(Array& cells, int x, int y, int ink);
/// Paints the cells that have the ink of this one, and are joined to it by their sides.
void fillFrom(Array& cells, int x, int y, int ink);

}  // namespace kiln
