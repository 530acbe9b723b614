#pragma once

#include <vector>

#include "engine/base/files.h"

namespace kiln {

/// Of the pictures and Life patterns that a folder of grids may hold.
std::vector<std::string> gridSuffixes();

std::vector<std::string> pictureSuffixes();
std::vector<std::string> soundSuffixes();
/// Of the tables that a folder of logs may hold. A single table may have any.
std::vector<std::string> tableSuffixes();
/// In any letter case.
bool hasSuffix(const Path& path, const std::vector<std::string>& suffixes);

/// Whether a folder's files are mostly pictures, and not sounds or tables. It looks at no more than a few hundred.
bool isFolderOfPictures(const Path& path);

/// What Kiln reads from a folder to learn from: its grids, pictures and sounds, or else its tables.
std::vector<Path> learnableFiles(const Path& path);

/// The files with one of these suffixes, in any letter case, in a folder and up to three levels below, sorted. Hidden
/// ones are left out. For a path that is no folder, it is that path alone. Throws InputError.
std::vector<Path> filesBelow(const Path& path, const std::vector<std::string>& suffixes);

}  // namespace kiln
