#pragma once

#include "engine/base/files.h"
#include "engine/io/stored_tensor.h"

/// The arrays that MNIST and its relatives come as, gzipped or not.
namespace kiln {

/// It goes by the first bytes, since these files have no suffix in common.
bool isIdx(const Path& path);

/// An array of bytes. Throws InputError for any other, and past `mostBytes` without reading on.
StoredTensor readIdx(const Path& path, int64_t mostBytes);

/// The labels beside a file of pictures, whose name has "labels" and "idx1" for "images" and "idx3". Empty if there
/// are none.
Path idxLabelsBeside(const Path& pictures);

}  // namespace kiln
