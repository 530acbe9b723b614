#pragma once

#include "engine/base/files.h"
#include "engine/data/cases.h"

namespace kiln::test {

/// Grey pictures 12 wide and 10 high, of a bright line on a dark and noisy ground. Class 0 lies, 1 stands, and 2 leans.
data::Cases linePictures(int count, uint32_t seed = 1);

/// The content of an IDX file of bytes.
std::string idxOf(const std::vector<int>& shape, std::span<const uint8_t> bytes);

/// Writes NAME-images-idx3-ubyte, which it returns, and the labels beside it.
Path writeIdxPictures(const Path& folder, const std::string& name, const data::Cases& cases);

/// A PNG of one case, with each pixel as a square.
std::string pngOf(const data::Cases& cases, int index, int zoom = 1);

/// Writes a folder of PNGs for each class.
void writePictureClasses(const Path& folder, const data::Cases& cases);

/// The override that trains on an IDX file of so many lines.
std::string trainingLines(int count = 300);

}  // namespace kiln::test
