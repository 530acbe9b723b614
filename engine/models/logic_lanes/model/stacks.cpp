#include "engine/models/logic_lanes/model/stacks.h"

#include <fmt/format.h>

#include "engine/base/numbers.h"
#include "engine/nn/gates.h"

namespace kiln::logic_lanes {
namespace {

/// Appends each operation's logit: the sum of the parameters of the rows in which it gives 1.
void appendLogits(const Array& parameters, std::vector<float>& logits) {
  for (int64_t at = 0; at < parameters.size() / 4 * gateOperations; ++at) {
    float total = 0;
    for (int row = 0; row < 4; ++row) {
      if ((at % gateOperations & 8 >> row) != 0) total += parameters.floats()[at / gateOperations * 4 + row];
    }
    logits.push_back(total);
  }
}

GateGraph::Source inputSource(const StackShape& shape, int input, int firstStateGate) {
  constexpr std::array sides{"at or left of the seed", "at or right of the seed", "at or above the seed",
                             "at or below the seed"};
  if (input < sideFlags) return {sides.at(input)};
  const int lane = input - sideFlags;
  if (!shape.isRecurrent) return {fmt::format("own state {}", lane), firstStateGate + lane};
  return {fmt::format("state {} of the {}'s parent", lane % shape.outputs, lane < shape.outputs ? "row" : "column")};
}

}  // namespace

int randomWire(const StackShape& shape, bool inFirstLayer, Random& random) {
  constexpr float inputShare = 0.3F;
  constexpr float flagShare = 0.15F;
  if (!inFirstLayer && random.uniform() >= inputShare) return shape.inputs() + random.below(shape.lanes);
  if (random.uniform() < flagShare) return random.below(sideFlags);
  return sideFlags + random.below(shape.inputs() - sideFlags);
}

Stack::Stack(const StackShape& itsShape, double passLogit, Random& random)
    : shape(itsShape), parameters({DType::F32, {shape.gates(), 4}}), wires({DType::I32, {2, shape.gates()}}) {
  for (int gate = 0; gate < shape.gates(); ++gate) {
    const bool isFirst = gate < shape.lanes;
    wires.ints()[gate] = isFirst ? randomWire(shape, true, random) : shape.inputs() + gate % shape.lanes;
    wires.ints()[shape.gates() + gate] = randomWire(shape, isFirst, random);
    for (int row = 0; row < 4; ++row)
      parameters.floats()[4 * gate + row] = static_cast<float>(row < 2 ? -passLogit : passLogit);
  }
}

void Stack::startAsLoops(int longest, Random& random) {
  for (int first = 0, loop = 0; first < shape.outputs; ++loop) {
    const int length = std::min(shape.outputs - first, loop < 2 ? longest : 1 + random.below(2 * longest));
    const int parent = shape.given + loop % 2 * shape.outputs;
    for (int at = 0; at < length; ++at) wires.ints()[first + at] = parent + first + (at + length - 1) % length;
    for (float& logit : parameters.floats().subspan(size_t{4} * first, 4)) logit = -logit;
    first += length;
  }
}

void Stack::read(const TensorFile& file, const std::string& name) {
  parameters = file.array(name + ".parameters", parameters.type());
  wires = file.array(name + ".wires", wires.type());
  for (int at = 0; at < wires.size(); ++at) {
    const int choices = shape.inputs() + (at % shape.gates() < shape.lanes ? 0 : shape.lanes);
    if (wires.ints()[at] < 0 || wires.ints()[at] >= choices) {
      throw InputError(file.source, fmt::format("the tensor {}.wires names input {}, but the layer has {}", name,
                                                wires.ints()[at], choices));
    }
  }
}

void Stack::write(TensorFile& file, const std::string& name) const {
  file.tensors[name + ".parameters"] = StoredTensor::of(parameters);
  file.tensors[name + ".wires"] = StoredTensor::of(wires);
}

std::vector<uint8_t> operationsOf(const Array& parameters) {
  std::vector<uint8_t> operations(parameters.size() / 4);
  for (int64_t at = 0; at < parameters.size(); ++at) {
    if (parameters.floats()[at] > 0) operations[at / 4] |= 8 >> at % 4;
  }
  return operations;
}

GateGraph graphOf(const Stack& state, const Stack& picture) {
  GateGraph graph;
  std::vector<float> logits;
  for (const Stack* stack : {&state, &picture}) {
    const auto first = static_cast<int>(graph.operations.size());
    for (int layer = 0; layer < stack->shape.layers; ++layer) {
      graph.layers.push_back({fmt::format("{}{}", stack == &state ? 'S' : 'P', layer + 1),
                              first + layer * stack->shape.lanes, stack->shape.widthOf(layer)});
    }
    std::ranges::copy(operationsOf(stack->parameters), std::back_inserter(graph.operations));
    appendLogits(stack->parameters, logits);
  }
  graph.logits = Array({countOf(graph.operations), gateOperations}, std::move(logits));
  graph.sourcesOf = [state, picture, layers = graph.layers](int layer, int index) {
    const bool inState = layer < state.shape.layers;
    const Stack& stack = inState ? state : picture;
    const int gate = layers[layer].firstGate + index - (inState ? 0 : state.shape.gates());
    const auto sourceOf = [&](int wire) -> GateGraph::Source {
      const int lane = wire - stack.shape.inputs();
      if (lane < 0) return inputSource(stack.shape, wire, state.shape.gates() - state.shape.outputs);
      return {fmt::format("{}, gate {}", layers[layer - 1].name, lane), layers[layer - 1].firstGate + lane};
    };
    return std::array{sourceOf(stack.wires.ints()[gate]), sourceOf(stack.wires.ints()[stack.shape.gates() + gate])};
  };
  return graph;
}

}  // namespace kiln::logic_lanes
