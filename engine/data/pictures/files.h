#pragma once

#include "engine/base/files.h"
#include "engine/data/cases.h"
#include "engine/data/settings.h"

namespace kiln::data {

/// Whether `readPictures` is for this path. It reads next to nothing.
bool holdsPictures(const Path& path, const Reading& reading);

/// An IDX file, a .npy array, a picture, or a folder in which a picture's label is the name of the first folder that it
/// lies in. Throws InputError, naming the pictures that are broken.
Cases readPictures(const Path& path, const Reading& reading, Notes& notes);

/// Where an IDX file has no file of labels, names the one beside it.
Settings withLabelFiles(Settings settings);

}  // namespace kiln::data
