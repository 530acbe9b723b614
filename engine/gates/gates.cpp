#include "engine/nn/gates.h"

#include <fmt/format.h>

#include "engine/base/error.h"
#include "engine/base/numbers.h"
#include "engine/gates/gate_blend.h"
#include "engine/tensor/graph.h"

namespace kiln {
namespace {

std::vector<Wire> uniqueWires(int inputs, int gates) {
  if (gates > distinctPairs(inputs)) {
    throw Error(fmt::format("unique wiring: {} inputs have only {} distinct pairs, too few for {} gates", inputs,
                            distinctPairs(inputs), gates));
  }
  std::vector<Wire> wires;
  const auto addPairs = [&](int first, int stride, int gap) {
    for (int i = first; i + gap < inputs && countOf(wires) < gates; i += stride) wires.push_back({i, i + gap});
  };
  addPairs(0, 2, 1);
  addPairs(1, 2, 1);
  for (int gap = 2; countOf(wires) < gates; ++gap) addPairs(0, 1, gap);
  return wires;
}

Tensor coefficientTable() {
  std::vector<float> rows;
  for (const auto& row : operationCoefficients) rows.insert(rows.end(), row.begin(), row.end());
  return constant(Array({gateOperations, 4}, rows));
}

Array wireArray(const std::vector<Wire>& wires) {
  Array array({DType::I32, {2, countOf(wires)}});
  for (size_t i = 0; i < wires.size(); ++i) {
    array.ints()[i] = wires[i].a;
    array.ints()[wires.size() + i] = wires[i].b;
  }
  return array;
}

}  // namespace

std::vector<Wire> makeWires(int inputs, int gates, WiringStyle style, Random& random) {
  if (inputs < 1 || gates < 1) throw Error(fmt::format("wiring: cannot connect {} gates to {} inputs", gates, inputs));
  if (style == WiringStyle::Unique) {
    std::vector<Wire> wires = uniqueWires(inputs, gates);
    random.shuffle(wires);
    return wires;
  }
  std::vector<int32_t> deck(roundUp(2 * int64_t{gates}, inputs));
  for (int i = 0; i < countOf(deck); ++i) deck[i] = i % inputs;
  // The last, partial round is shuffled by itself, so that it is chance which inputs miss it.
  std::vector<int32_t> lastRound(deck.end() - inputs, deck.end());
  random.shuffle(lastRound);
  std::ranges::copy(lastRound, deck.end() - inputs);
  deck.resize(2 * static_cast<size_t>(gates));
  random.shuffle(deck);
  std::vector<Wire> wires(gates);
  for (int i = 0; i < gates; ++i) wires[i] = {deck[i], deck[gates + i]};
  return wires;
}

Array passThroughLogits(int64_t gates, double logit) {
  Array logits({DType::F32, {gates, gateOperations}});
  for (int64_t gate = 0; gate < gates; ++gate)
    logits.floats()[gate * gateOperations + passA] = static_cast<float>(logit);
  return logits;
}

Tensor softCoefficients(const Tensor& logits) { return matmul(softmax(logits), coefficientTable()); }

Tensor hardCoefficients(const Tensor& logits) { return gather(coefficientTable(), argmax(logits, -1)); }

Tensor blendedCoefficients(const Tensor& logits, const Tensor& hardness) {
  return makeOp<BlendGates>({logits, cast(hardness, DType::F32)});
}

LogicLayer::LogicLayer(int inputs, int gates, Random& random, WiringStyle style, double passLogit)
    : logits(passThroughLogits(gates, passLogit)),
      wires(wireArray(makeWires(inputs, gates, style, random))),
      inputs_(inputs) {}

Tensor LogicLayer::operator()(const Tensor& x, Pass& pass) const {
  if (x.rank() == 0 || x.size(-1) != inputs_)
    failOp("LogicLayer", {x}, fmt::format("the last axis must have length {}", inputs_));
  const Tensor coefficients = pass.training || pass.softGates ? softCoefficients(logits) : hardCoefficients(logits);
  const auto c = [&](int i) { return slice(coefficients, 1, i, i + 1); };
  // With a row for each input, a wire is read and its gradient added as one stretch of memory.
  const Tensor both = gather(transpose(reshape(x, {-1, inputs_})), wires, 0);
  const Tensor a = select(both, 0, 0);
  const Tensor b = select(both, 0, 1);
  Shape shape = x.shape();
  shape.back() = logits.size(0);
  return reshape(transpose((c(3) * b + c(1)) * a + (c(2) * b + c(0))), shape);
}

void LogicLayer::visit(const Visitor& visitor) const {
  visitor("logits", logits, Role::Parameter);
  visitor("wires", wires, Role::State);
}

Tensor GroupSum::operator()(const Tensor& x, Pass& /*pass*/) const {
  if (x.rank() == 0 || groups_ < 1 || x.size(-1) % groups_ != 0) {
    failOp("GroupSum", {x}, fmt::format("the last axis must divide into {} groups", groups_));
  }
  Shape shape = x.shape();
  shape.back() = groups_;
  shape.push_back(x.size(-1) / groups_);
  return sum(reshape(x, shape), -1) / temperature_;
}

}  // namespace kiln
