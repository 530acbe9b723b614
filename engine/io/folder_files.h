#pragma once

#include <vector>

#include "engine/base/files.h"

namespace kiln {

/// Of the pictures and Life patterns that a folder of grids may hold.
std::vector<std::string> gridSuffixes();

/// Of all that Kiln reads from a folder to learn from.
std::vector<std::string> learnableSuffixes();

/// The files with one of these suffixes, in any letter case, in a folder and up to three levels below, sorted. Hidden
/// ones are left out. For a path that is no folder, it is that path alone. Throws InputError.
std::vector<Path> filesBelow(const Path& path, const std::vector<std::string>& suffixes);

}  // namespace kiln
