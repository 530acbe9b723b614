#include "engine/gates/gate_blend.h"

#include "engine/base/error.h"

namespace kiln {

std::vector<TensorType> BlendGates::infer(const std::vector<TensorType>& inputs) const {
  const TensorType& logits = inputs.at(0);
  if (logits.dtype != DType::F32 || logits.shape.size() != 2 || logits.shape[1] != gateOperations ||
      inputs.at(1) != TensorType{DType::F32, {}})
    throw Error("needs float logits of the shape [gates, 16], and one hardness");
  return {{DType::F32, {logits.shape[0], 4}}};
}

Gradients BlendGates::vjp(const Backward& pass) const {
  return {makeOp<BlendGatesGradient>({pass.inputs[0], pass.cotangents[0]}), std::nullopt};
}

}  // namespace kiln
