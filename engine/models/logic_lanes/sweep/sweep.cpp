#include "engine/models/logic_lanes/sweep/sweep.h"

#include "engine/base/error.h"

namespace kiln::logic_lanes {
namespace {

void requireType(const TensorType& found, const std::string& what, const TensorType& wanted) {
  if (found != wanted) throw Error(what + " must be " + toString(wanted));
}

}  // namespace

std::vector<int> SweepShape::stageStarts() const {
  return stack.isRecurrent ? front->ringStarts : std::vector{0, front->places()};
}

std::vector<TensorType> Sweep::infer(const std::vector<TensorType>& inputs) const {
  const StackShape& stack = shape_.stack;
  if (stack.layers < 1 || stack.outputs < 1 || stack.outputs > stack.lanes)
    throw Error("needs a layer, an output, and a lane for each output");
  requireType(inputs[0], "the coefficients", {DType::F32, {stack.gates(), 4}});
  requireType(inputs[1], "the wires", {DType::I32, {2, stack.gates()}});
  requireType(inputs[2], "the given inputs", {DType::F32, {stack.given, shape_.front->places()}});
  return {{DType::F32, {stack.outputs, shape_.front->places()}}};
}

std::vector<TensorType> SweepGradient::infer(const std::vector<TensorType>& inputs) const {
  const StackShape& stack = shape_.stack;
  requireType(inputs[4], "the gradient of the outputs", inputs[3]);
  requireType(inputs[5], "the candidates", {DType::I32, {stack.gates()}});
  return {{DType::F32, {stack.gates(), sums::count}}, {DType::F32, {stack.inputs(), shape_.front->places()}}};
}

SweepGradients sweepGradients(const Tensor& outputs, const Tensor& cotangent, const Tensor& candidates) {
  const Node& node = *outputs.node();
  const SweepShape& shape = dynamic_cast<const Sweep&>(*node.op).shape();
  const std::vector<Tensor> found =
      applyOp(std::make_shared<SweepGradient>(shape),
              {node.inputs[0], node.inputs[1], node.inputs[2], outputs, cotangent, candidates});
  return {found[0], found[1]};
}

}  // namespace kiln::logic_lanes
