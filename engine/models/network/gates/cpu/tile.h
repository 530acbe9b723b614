#pragma once

#include "engine/models/network/gates/cpu/rows.h"
#include "engine/models/network/gates/trees.h"

namespace kiln::network {

/// Some of a layer's trees on one tile of cases. Gradients are added to what is there.
struct TreeTile {
  TreeShape shape;
  int64_t firstTree = 0;
  int64_t endTree = 0;
  const Row* inputs = nullptr;
  const Four* coefficients = nullptr;
  const int32_t* wires = nullptr;
  const float* weights = nullptr;
  Row* outputs = nullptr;  ///< With groups, the trees are all of one group.
  const Row* cotangent = nullptr;
  Four* coefficientGradients = nullptr;
  float* weightGradients = nullptr;
  Row* inputGradients = nullptr;  ///< Null if they are not wanted.
};

struct TileKernels {
  void (*forward)(const TreeTile&);
  void (*backward)(const TreeTile&);
};

/// Those for this shape and this processor.
TileKernels tileKernelsFor(const TreeShape& shape);

}  // namespace kiln::network
