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

}  // namespace kiln
