#pragma once

#include "engine/base/numbers.h"
#include "engine/tensor/ops.h"

/// A batch in tiles is [tiles, values, tileCases], so that the lanes of a vector, or the threads of a GPU, are cases.
namespace kiln::supervised {

inline constexpr int64_t tileCases = 32;

/// From [batch, values]. The last tile is filled up with zeros.
inline Tensor tiled(const Tensor& rows) {
  const int64_t tiles = ceilDiv(rows.size(0), tileCases);
  const Tensor whole = pad(rows, 0, 0, tiles * tileCases - rows.size(0));
  return swapAxes(reshape(whole, {tiles, tileCases, rows.size(1)}), 1, 2);
}

/// To [batch, values].
inline Tensor untiled(const Tensor& tiles, int64_t batch) {
  return slice(reshape(swapAxes(tiles, 1, 2), {tiles.size(0) * tileCases, tiles.size(1)}), 0, 0, batch);
}

}  // namespace kiln::supervised
