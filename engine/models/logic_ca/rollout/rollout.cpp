#include "engine/models/logic_ca/rollout/rollout.h"

#include "engine/base/error.h"
#include "engine/tensor/graph.h"

namespace kiln::logic_ca {

TensorType RolloutShape::states() const {
  return {DType::F32, {steps + 1, wiring->channels, grid.batch, grid.height, grid.width}};
}

std::vector<TensorType> Rollout::infer(const std::vector<TensorType>& inputs) const {
  const auto require = [&](size_t index, const std::string& what, const Shape& shape) {
    if (inputs[index] != TensorType{DType::F32, shape}) throw Error(what + " must be f32" + toString(shape));
  };
  const Grid& grid = shape_.grid;
  if (shape_.steps < 1 || grid.cells() == 0) throw Error("needs at least one step and one cell");
  require(0, "the coefficients", {shape_.wiring->gateCount(), 4});
  require(1, "the start", {shape_.wiring->channels, grid.batch, grid.height, grid.width});
  if (shape_.asynchronous) require(2, "the fire mask", {shape_.steps, grid.batch, grid.height, grid.width});
  return {shape_.states()};
}

Gradients Rollout::vjp(const Backward& pass) const {
  const RolloutGradients found = rolloutGradients(pass.outputs[0], pass.cotangents[0], RolloutGradient::Sum::Signed);
  Gradients gradients{found.coefficients, select(found.states, 0, 0)};
  gradients.resize(pass.inputs.size());
  return gradients;
}

Tensor rollout(const std::shared_ptr<const Wiring>& wiring, Boundary boundary, int steps, const Tensor& coefficients,
               const Tensor& start, const std::optional<Tensor>& fire) {
  std::vector<Tensor> inputs{coefficients, start};
  if (fire) inputs.push_back(*fire);
  if (start.rank() != 4) failOp("rollout", inputs, "the start must be [channels, batch, height, width]");
  const Grid grid{static_cast<int>(start.size(1)), static_cast<int>(start.size(2)), static_cast<int>(start.size(3)),
                  boundary};
  return makeOp<Rollout>(std::move(inputs), RolloutShape{wiring, grid, steps, fire.has_value()});
}

RolloutGradients rolloutGradients(const Tensor& states, const Tensor& cotangent, RolloutGradient::Sum sum) {
  const Node& node = *states.node();
  const RolloutShape& shape = dynamic_cast<const Rollout&>(*node.op).shape();
  std::vector<Tensor> inputs{node.inputs[0], states, cotangent};
  if (shape.asynchronous) inputs.push_back(node.inputs[2]);
  const std::vector<Tensor> outputs = applyOp(std::make_shared<RolloutGradient>(shape, sum), std::move(inputs));
  return {outputs[0], outputs[1]};
}

}  // namespace kiln::logic_ca
