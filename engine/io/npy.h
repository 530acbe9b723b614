#pragma once

#include "engine/base/files.h"
#include "engine/io/stored_tensor.h"

namespace kiln {

/// Reads bool, integer and float arrays, in either byte order and either axis order. Throws InputError otherwise.
StoredTensor readNpy(const Path& path);
void writeNpy(const Path& path, const StoredTensor& tensor);

}  // namespace kiln
