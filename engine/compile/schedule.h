#pragma once

#include "engine/tensor/graph.h"

namespace kiln {

/// A graph as kernels over numbered values, before the values have buffers.
struct Schedule {
  struct Value {
    TensorType type;
    std::shared_ptr<Node> leaf;  ///< Null if a step computes it.
  };
  struct Operand {
    int value;
    TensorType type;  ///< As the step sees it, which may be a reshape of the value's own.
  };
  struct Step {
    std::shared_ptr<const Op> op;
    std::vector<Operand> inputs;
    std::vector<int> outputs;
    int stage;  ///< A step reads only leaves and what earlier stages wrote.
  };

  std::vector<Value> values;
  std::vector<Step> steps;  ///< In order of stage.
  std::vector<int> roots;   ///< For each root, a computed value that no other root shares.
};

struct FusionLimits {
  bool enabled;
  int buffers;  ///< The most that one kernel may read and write.
};

/// Folds views and elementwise ops into each other and into the reductions that read them, and joins independent
/// elementwise work of one shape into kernels with several outputs.
Schedule fuse(const std::vector<Tensor>& roots, const FusionLimits& limits);

}  // namespace kiln
