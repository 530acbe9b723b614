#include "engine/models/network/gates/layer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/base/error.h"
#include "engine/gates/gate_graph.h"
#include "engine/tensor/graph.h"

namespace kiln::network {
namespace {

constexpr double passLogit = 5;
constexpr uint8_t orOperation = 7;

Array normalArray(const Shape& shape, Random& random) {
  Array values({DType::F32, shape});
  for (float& value : values.floats()) {
    const float radius = std::sqrt(-2 * std::log(1 - random.uniform()));
    value = radius * std::cos(2 * std::numbers::pi_v<float> * random.uniform());
  }
  return values;
}

/// Each tree reads two channels. A gate at its foot never reads one input twice, unless there is no other.
Array slidingWires(const TreeShape& shape, Random& random) {
  Array wires({DType::I32, {shape.leaves(), shape.trees}});
  const std::vector<Wire> channels = makeWires(shape.channels, shape.trees, WiringStyle::Random, random);
  for (int64_t tree = 0; tree < shape.trees; ++tree) {
    for (int64_t leaf = 0; leaf < shape.leaves(); ++leaf) {
      int32_t& wire = wires.ints()[leaf * shape.trees + tree];
      const int32_t sibling = leaf % 2 == 1 && shape.field > 1 ? wires.ints()[(leaf - 1) * shape.trees + tree] : -1;
      do {
        const int channel = random.below(2) == 0 ? channels[tree].a : channels[tree].b;
        wire = random.below(shape.field * shape.field) * shape.channels + channel;
      } while (wire == sibling);
    }
  }
  return wires;
}

/// Every input has about as many readers.
Array firstWires(const TreeShape& shape, Random& random) {
  if (shape.slides) return slidingWires(shape, random);
  Shape axes{shape.leaves(), shape.trees};
  if (shape.candidates > 1) axes.push_back(shape.candidates);
  Array wires({DType::I32, axes});
  const auto pairs = static_cast<int>(wires.size() / 2);
  const std::vector<Wire> drawn = makeWires(shape.channels, pairs, WiringStyle::Random, random);
  for (int pair = 0; pair < pairs; ++pair) {
    wires.ints()[pair] = drawn[pair].a;
    wires.ints()[pairs + pair] = drawn[pair].b;
  }
  return wires;
}

/// Inputs within two pixels of these, in the channels of the others. The picture wraps around.
Tensor inputsNear(const Tensor& inputs, const Tensor& others, const Extent& picture, RandomKey key) {
  constexpr int reach = 2;
  constexpr int side = 2 * reach + 1;
  key.stream += Field::maxListLength;  // Clear of the other layers' streams.
  const Tensor place = randomIntegers(others.shape(), side * side, key);
  const Tensor offset = (floorDivide(place, side) - reach) * picture.width + remainder(place, side) - reach;
  const Tensor pixel = remainder(floorDivide(inputs, picture.channels) + offset, picture.height * picture.width);
  return pixel * picture.channels + remainder(others, picture.channels);
}

/// A gate on wires of which some are -1, for the zeros of padding.
HardGate withZeros(Wire wire, uint8_t operation) {
  if (wire.a < 0) operation = (operation & 0b1100) | operation >> 2;
  if (wire.b < 0) operation = (operation & 0b1010) | (operation & 0b1010) >> 1;
  return {{std::max(wire.a, 0), std::max(wire.b, 0)}, operation};
}

/// The input that a wire reads at one corner of one place, or -1.
int32_t inputOf(const TreeShape& shape, int32_t wire, int place, int corner) {
  const int within = wire / shape.channels;
  const int y = 2 * (place / shape.outputWidth()) + corner / 2 + within / shape.field - shape.padding;
  const int x = 2 * (place % shape.outputWidth()) + corner % 2 + within % shape.field - shape.padding;
  if (y < 0 || y >= shape.height || x < 0 || x >= shape.width) return -1;
  return (y * shape.width + x) * shape.channels + wire % shape.channels;
}

}  // namespace

GateLayer::GateLayer(const TreeShape& shape, bool passesGradient, Random& random)
    : shape_(shape),
      passesGradient_(passesGradient),
      wires_(firstWires(shape, random)),
      logits_(shape.candidates > 1 ? normalArray({shape.gates(), gateOperations}, random)
                                   : passThroughLogits(shape.gates(), passLogit)),
      readers_(passesGradient ? readersOf(wires_.node()->value, shape.channels) : Array::ofInts({1}, {0})) {
  if (shape.candidates > 1) wireLogits_.emplace(normalArray(wires_.shape(), random));
}

Tensor GateLayer::soft(const Tensor& tiles, const Tensor& hardness, int groups) const {
  TreeShape shape = shape_;
  shape.groups = groups;
  const Tensor coefficients = blendedCoefficients(logits_, hardness);
  const Tensor weights = wireLogits_ ? makeOp<BlendWires>({*wireLogits_, hardness}) : coefficients;
  const Tensor wires = reshape(wires_, {shape.leaves(), shape.trees, shape.candidates});
  return makeOp<GateTrees>({tiles, coefficients, wires, weights, readers_}, shape, passesGradient_);
}

Tensor GateLayer::chosen() const {
  if (!wireLogits_) return wires_;
  return squeeze(gatherAlongAxis(wires_, argmax(*wireLogits_, -1, true), -1), -1);
}

Tensor GateLayer::hard(const Tensor& tiles, int groups) const {
  TreeShape shape = shape_;
  shape.groups = groups;
  shape.candidates = 1;
  const Tensor coefficients = hardCoefficients(logits_);
  return makeOp<GateTrees>({tiles, coefficients, expandDims(chosen(), 2), coefficients, readers_}, shape, false);
}

void GateLayer::visit(const Module::Visitor& visitor) const {
  visitor("logits", logits_, Module::Role::Parameter);
  visitor(wireLogits_ ? "candidates" : "wires", wires_, Module::Role::State);
  if (wireLogits_) visitor("wire_logits", *wireLogits_, Module::Role::Parameter);
}

void GateLayer::noteWires(Device& device, const std::string& source) const {
  const Array wires = device.read(wires_);
  const auto [least, most] = std::ranges::minmax(wires.ints());
  if (least < 0 || most >= shape_.fieldInputs())
    throw InputError(source,
                     fmt::format("a layer's wires name inputs beyond the {} that it has", shape_.fieldInputs()));
  if (passesGradient_) device.write(readers_, readersOf(wires, shape_.channels));
}

// A newcomer starts well below the best, with no momentum, and with the step size of the weakest that is kept.
std::vector<Update> GateLayer::redraw(const Extent& input, const supervised::MomentsOf& momentsOf,
                                      const RandomKey& key) const {
  constexpr double belowBest = 3;
  const Variable& logits = wireLogits_.value();
  const int kept = shape_.candidates / 2;
  const Tensor own = expandDims(logits, -2);
  const Tensor other = expandDims(logits, -1);
  const Tensor order = arange(shape_.candidates);
  const Tensor ranks = sum(where(expandDims(order, 1) < order, other >= own, other > own), -2);
  const Tensor isKept = ranks < kept;
  const supervised::Moments moments = momentsOf(logits);
  const Tensor weakestSquare = sum(where(equal(ranks, kept - 1), moments.square, 0), -1, true);
  Tensor drawn = randomIntegers(wires_.shape(), shape_.channels, key);
  if (input.isPicture) {
    const Tensor best = sum(where(equal(ranks, 0), wires_, 0), -1, true);
    drawn = where(remainder(ranks, 2), inputsNear(best, drawn, input, key), drawn);
  }
  return {{wires_, where(isKept, wires_, drawn)},
          {logits, where(isKept, logits, max(logits, -1, true) - belowBest)},
          {moments.mean, where(isKept, moments.mean, 0)},
          {moments.square, where(isKept, moments.square, weakestSquare)}};
}

Array GateLayer::chosenWires(Device& device) const { return device.eval(chosen()); }

// The gates of one copy of a tree lie side by side on each level, and so do the four copies that are pooled.
std::vector<HardLayer> GateLayer::unrolled(Device& device) const {
  const std::vector<uint8_t> operations = hardOperations(device.read(logits_));
  const Array wires = chosenWires(device);
  const int corners = shape_.slides ? 4 : 1;
  const int64_t copies = int64_t{shape_.places()} * shape_.trees * corners;
  std::vector<HardLayer> levels;
  int64_t firstGate = 0;
  for (int gates = shape_.leaves() / 2; gates > 0; gates /= 2) {
    HardLayer& level = levels.emplace_back();
    for (int64_t copy = 0; copy < copies; ++copy) {
      const int64_t tree = copy / corners % shape_.trees;
      const auto input = [&](int64_t leaf) {
        return inputOf(shape_, wires.ints()[leaf * shape_.trees + tree],
                       static_cast<int>(copy / corners / shape_.trees), static_cast<int>(copy % corners));
      };
      for (int64_t gate = 0; gate < gates; ++gate) {
        const auto below = static_cast<int32_t>(2 * level.size());
        const Wire wire = firstGate == 0 ? Wire{input(2 * gate), input(2 * gate + 1)} : Wire{below, below + 1};
        level.push_back(withZeros(wire, operations[(firstGate + gate) * shape_.trees + tree]));
      }
    }
    firstGate += gates;
  }
  for (int pooled = corners; pooled > 1; pooled /= 2) {
    HardLayer level(levels.back().size() / 2);
    for (int32_t gate = 0; gate < std::ssize(level); ++gate) level[gate] = {{2 * gate, 2 * gate + 1}, orOperation};
    levels.push_back(std::move(level));
  }
  return levels;
}

}  // namespace kiln::network
