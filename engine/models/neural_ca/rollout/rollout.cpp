#include "engine/models/neural_ca/rollout/rollout.h"

#include "engine/base/error.h"
#include "engine/base/numbers.h"

namespace kiln::neural_ca {
namespace {

Tensor widened(const Tensor& x, int axis) {
  const int64_t missing = roundUp(x.size(axis), widthUnit) - x.size(axis);
  return missing == 0 ? x : pad(x, axis, 0, missing);
}

Tensor withBiases(const Tensor& weights, const Tensor& biases) {
  return widened(concatenate({weights, expandDims(biases, 0)}), 1);
}

void requireType(const TensorType& found, const std::string& what, const TensorType& wanted) {
  if (found != wanted) throw Error(what + " must be " + toString(wanted));
}

std::array<Tensor, 2> kernelLayers(const Dynamics& dynamics, const Weights<Tensor>& weights) {
  const int64_t hidden = weights[0].size(1);
  const Tensor byFilter = transpose(reshape(weights[0], {-1, dynamics.filters(), hidden}), {1, 0, 2});
  return {withBiases(reshape(widened(byFilter, 1), {-1, hidden}), weights[1]),
          withBiases(widened(weights[2], 0), weights[3])};
}

}  // namespace

Tensor rollout(const Dynamics& dynamics, const Weights<Tensor>& weights, const Tensor& start, const Tensor& fire,
               const Tensor& steps, bool differentiable) {
  const auto [hiddenLayer, outputLayer] = kernelLayers(dynamics, weights);
  const auto length = [](const Tensor& x, int axis) { return static_cast<int>(x.size(axis)); };
  const RolloutShape shape{.dynamics = dynamics,
                           .grid = {length(start, 0), length(start, 1), length(start, 2), dynamics.boundary},
                           .channels = length(outputLayer, 1),
                           .hidden = length(hiddenLayer, 1),
                           .mostSteps = length(fire, 0),
                           .keepsTape = differentiable};
  const Tensor end =
      makeOp<Rollout>({hiddenLayer, outputLayer, widened(start, 3), fire, clip(steps, 0, shape.mostSteps)}, shape);
  return shape.channels == start.size(3) ? end : slice(end, 3, 0, start.size(3));
}

std::vector<TensorType> Rollout::infer(const std::vector<TensorType>& inputs) const {
  const Grid& grid = shape_.grid;
  if (shape_.mostSteps < 1 || grid.cells() < 1) throw Error("needs a step and a cell");
  requireType(inputs[0], "the hidden layer", {DType::F32, shape_.hiddenLayer()});
  requireType(inputs[1], "the output layer", {DType::F32, shape_.outputLayer()});
  requireType(inputs[2], "the start", {DType::F32, shape_.states()});
  requireType(inputs[3], "the fire masks", {DType::F32, {shape_.mostSteps, grid.batch, grid.height, grid.width}});
  requireType(inputs[4], "the steps", {DType::I32, {}});
  const int kept = shape_.keepsTape ? shape_.mostSteps : 2;
  return {inputs[2],
          {DType::F32, {kept, grid.cells(), shape_.channels}},
          {DType::I32, {kept + 1, grid.batch, shape_.cellsOfAGrid() + 2}}};
}

Gradients Rollout::vjp(const Backward& pass) const {
  if (!shape_.keepsTape) throw Error("this rollout was made without a tape, so it has no gradient");
  const auto transposed = [](const Tensor& layer) { return transpose(slice(layer, 0, 0, -1)); };
  const std::vector<Tensor> found =
      applyOp(std::make_shared<RolloutGradient>(shape_),
              {pass.inputs[0], transposed(pass.inputs[0]), transposed(pass.inputs[1]), pass.inputs[4], pass.outputs[0],
               pass.outputs[1], pass.outputs[2], pass.cotangents[0]});
  return {found[0], found[1], found[2], std::nullopt, std::nullopt};
}

std::vector<TensorType> RolloutGradient::infer(const std::vector<TensorType>& /*inputs*/) const {
  return {{DType::F32, shape_.hiddenLayer()}, {DType::F32, shape_.outputLayer()}, {DType::F32, shape_.states()}};
}

}  // namespace kiln::neural_ca
