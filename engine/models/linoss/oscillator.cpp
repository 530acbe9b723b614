#include "engine/models/linoss/oscillator.h"

#include "engine/base/error.h"
#include "engine/tensor/graph.h"
#include "engine/tensor/ops.h"

namespace kiln::linoss {

std::vector<TensorType> Oscillate::infer(const std::vector<TensorType>& inputs) const {
  const TensorType& force = inputs.at(2);
  if (force.dtype != DType::F32 || force.shape.size() != 2 || force.size() == 0 || inputs[0] != inputs[1] ||
      inputs[0] != TensorType{DType::F32, {force.shape[1]}})
    throw Error("needs floats of the shapes [lanes], [lanes] and [steps, lanes]");
  return {force};
}

Gradients Oscillate::vjp(const Backward& pass) const {
  if (backward_) return Op::vjp(pass);
  const Tensor atForce = makeOp<Oscillate>({pass.inputs[0], pass.inputs[1], pass.cotangents[0]}, true);
  const Tensor both = makeOp<OscillateGradient>({pass.outputs[0], atForce});
  return {select(both, 0, 0), select(both, 0, 1), atForce};
}

Tensor oscillate(const Tensor& retention, const Tensor& stiffness, const Tensor& force) {
  if (force.rank() == 0) failOp("oscillate", {force}, "the force needs a time axis");
  const auto lanes = [&](const Tensor& x) {
    return reshape(broadcastTo(x, {force.shape().begin() + 1, force.shape().end()}), {-1});
  };
  return reshape(makeOp<Oscillate>({lanes(retention), lanes(stiffness), reshape(force, {force.size(0), -1})}, false),
                 force.shape());
}

}  // namespace kiln::linoss
