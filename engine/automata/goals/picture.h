#pragma once

#include "engine/circuit/bit_planes.h"
#include "engine/models/logic_ca/model/settings.h"

namespace kiln::logic_ca {

/// The zeros and ones that a checkerboard or picture task must reach, [scored channels, height, width].
/// Throws InputError if the picture cannot be read.
Array makeTarget(const TaskSettings& task);

/// The same on another grid: a checkerboard goes on across it, and a picture stays in its middle.
Array makeTargetOn(TaskSettings task, int height, int width);

/// A target as the text of `task.pixels`.
std::string toPixels(const Array& target);

/// First states on a grid.
BitPlanes makeStart(Start start, int channels, const Grid& grid, Random& random);

}  // namespace kiln::logic_ca
