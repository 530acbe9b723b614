#include "engine/models/network/gates/trees.h"

#include <numeric>

#include "engine/base/error.h"
#include "engine/models/supervised/tiles.h"

namespace kiln::network {
namespace {

bool isCandidateCount(int64_t count) { return count % 8 == 0 && count >= 8 && count <= mostCandidates; }

bool hasKernel(const TreeShape& shape) {
  const bool isDense = shape.height == 1 && shape.width == 1 && shape.field == 1 && shape.padding == 0;
  if (shape.trees < 1 || shape.groups > shape.trees || (!shape.slides && !isDense)) return false;
  if (shape.depth == 1) return !shape.slides && (shape.candidates == 1 || isCandidateCount(shape.candidates));
  return shape.depth == 3 && shape.candidates == 1 &&
         (!shape.slides || (shape.groups == 0 && shape.outputHeight() > 0 && shape.outputWidth() > 0));
}

}  // namespace

std::vector<TensorType> GateTrees::infer(const std::vector<TensorType>& inputs) const {
  using supervised::tileCases;
  if (!hasKernel(shape_)) throw Error("there are no such trees");
  const auto require = [&](TreeOperand operand, const std::string& what, const TensorType& wanted) {
    if (inputs.at(operand) != wanted) throw Error(what + " must be " + toString(wanted));
  };
  const int64_t tiles = inputs.at(TreeInputs).size() / shape_.inputs() / tileCases;
  const Shape wires{shape_.leaves(), shape_.trees, shape_.candidates};
  require(TreeInputs, "the inputs", {DType::F32, {tiles, shape_.inputs(), tileCases}});
  require(TreeCoefficients, "the coefficients", {DType::F32, {shape_.gates(), 4}});
  require(TreeWires, "the wires", {DType::I32, wires});
  if (shape_.candidates > 1) require(TreeWeights, "the weights", {DType::F32, wires});
  if (passesGradient_) require(TreeReaders, "the readers", {DType::I32, {shape_.channels + 1 + shape_.wires()}});
  return {{DType::F32, {tiles, shape_.outputs(), tileCases}}};
}

Gradients GateTrees::vjp(const Backward& pass) const {
  std::vector<Tensor> operands = pass.inputs;
  operands.push_back(pass.cotangents[0]);
  const std::vector<Tensor> found = applyOp(std::make_shared<GateTreesGradient>(shape_, passesGradient_), operands);
  Gradients gradients(pass.inputs.size());
  gradients[TreeCoefficients] = found[0];
  if (shape_.candidates > 1) gradients[TreeWeights] = found[1];
  if (passesGradient_) gradients[TreeInputs] = found[2];
  return gradients;
}

std::vector<TensorType> GateTreesGradient::infer(const std::vector<TensorType>& inputs) const {
  const TensorType none{DType::F32, {0}};
  return {inputs[TreeCoefficients], shape_.candidates > 1 ? inputs[TreeWeights] : none,
          passesGradient_ ? inputs[TreeInputs] : none};
}

Array readersOf(const Array& wires, int channels) {
  Array readers({DType::I32, {channels + 1 + wires.size()}});
  const std::span<int32_t> starts = readers.ints().first(channels + 1);
  starts[0] = channels + 1;
  for (const int32_t wire : wires.ints()) ++starts[wire % channels + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int32_t> next(starts.begin(), starts.end());
  const std::span<int32_t> lists = readers.ints();
  int32_t place = 0;
  for (const int32_t wire : wires.ints()) {
    lists[next[wire % channels]++] = place;
    ++place;
  }
  return readers;
}

std::vector<TensorType> BlendWires::infer(const std::vector<TensorType>& inputs) const {
  const TensorType& logits = inputs.at(0);
  if (logits.dtype != DType::F32 || logits.shape.empty() || !isCandidateCount(logits.shape.back()) ||
      inputs.at(1) != TensorType{DType::F32, {}})
    throw Error("needs float logits with a last axis of 8, 16, ... or 64, and one hardness");
  return {logits};
}

Gradients BlendWires::vjp(const Backward& pass) const {
  return {makeOp<BlendWiresGradient>({pass.inputs[0], pass.cotangents[0]}), std::nullopt};
}

}  // namespace kiln::network
