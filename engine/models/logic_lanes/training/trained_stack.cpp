#include "engine/models/logic_lanes/training/trained_stack.h"

#include "engine/tensor/ops.h"

namespace kiln::logic_lanes {
namespace {

constexpr double largestLogit = 12;

Tensor column(const Tensor& table, int index) { return slice(table, 1, index, index + 1); }

/// From the four rows of each truth table to the coefficients of 1, a, b and ab.
Tensor coefficientsOf(const Tensor& rows) {
  const Tensor byB = column(rows, 1) - column(rows, 0);
  return concatenate({column(rows, 0), column(rows, 2) - column(rows, 0), byB, column(rows, 3) - column(rows, 2) - byB},
                     1);
}

/// The gradient of the four rows, had the second input been the one whose two sums begin at that column.
Tensor rowGradients(const Tensor& sums, int second) {
  const Tensor withBoth = column(sums, second + 1);
  const Tensor withSecondAlone = column(sums, second) - withBoth;
  return concatenate(
      {column(sums, 0) - column(sums, 1) - withSecondAlone, withSecondAlone, column(sums, 1) - withBoth, withBoth}, 1);
}

/// For each gate, one wire out of a long list of those that its layer might have been given.
Tensor drawCandidates(const StackShape& shape, const RandomKey& key) {
  constexpr int choices = 1 << 14;
  Random random(0);
  Array list({DType::I32, {int64_t{2} * choices}});
  for (int at = 0; at < list.size(); ++at) list.ints()[at] = randomWire(shape, at < choices, random);
  const Tensor first = cast(arange(shape.gates()) >= shape.lanes, DType::I32) * choices;
  return gather(constant(list), cast(first + randomIntegers({shape.gates()}, choices, key), DType::I32));
}

/// Which gates, [gates, 1], ignore their second input, and have a candidate that pulls harder at flipping their rows.
Tensor gatesToRewire(const Tensor& parameters, const Tensor& sums) {
  constexpr double idleBelow = 0.01;
  constexpr double lead = 1.2;
  const Tensor rows = sigmoid(parameters);
  const Tensor dependence = maximum(abs(column(rows, 0) - column(rows, 1)), abs(column(rows, 2) - column(rows, 3)));
  const auto pull = [&](int second) { return sum(relu(rowGradients(sums, second) * sign(parameters)), 1, true); };
  return logicalAnd(dependence<idleBelow, pull(sums::candidate)> lead * pull(sums::coefficients + 2));
}

}  // namespace

TrainedStack::TrainedStack(const Stack& first, std::shared_ptr<const Front> front, const TrainSettings& train,
                           const Tensor& weightDecay)
    : shape_{first.shape, std::move(front)},
      parameters_(first.parameters),
      wires_(first.wires),
      optimizer_({parameters_}, weightDecay, {.beta1 = train.beta1, .beta2 = train.beta2}) {}

Tensor TrainedStack::run(const Tensor& given, const Tensor& hardShare) const {
  const Tensor soft = sigmoid(parameters_);
  const Tensor rows = soft + hardShare * (cast(parameters_ > 0, DType::F32) - soft);
  return makeOp<Sweep>({coefficientsOf(rows), wires_, given}, shape_);
}

TrainedStack::Gradient TrainedStack::gradient(const Tensor& outputs, const Tensor& cotangent,
                                              const RandomKey& key) const {
  const Tensor candidates = drawCandidates(shape_.stack, key);
  const SweepGradients found = sweepGradients(outputs, cotangent, candidates);
  const Tensor slope = sigmoid(parameters_) * sigmoid(-parameters_);
  return {candidates, found, rowGradients(found.sums, sums::coefficients + 2) * slope};
}

std::vector<Update> TrainedStack::step(const Gradient& gradient, const Tensor& direction, const Tensor& rate,
                                       bool rewires) const {
  std::vector<Update> updates = optimizer_.apply({direction}, rate);
  Tensor& next = std::ranges::find(updates, parameters_.node(), [](const Update& update) {
                   return update.variable.node();
                 })->value;
  next = clip(next, -largestLogit, largestLogit);
  if (!rewires) return updates;

  const Tensor moves = gatesToRewire(parameters_, gradient.found.sums);
  const Tensor withoutA = (column(next, 0) + column(next, 1)) / 2;
  const Tensor withA = (column(next, 2) + column(next, 3)) / 2;
  next = where(moves, concatenate({withoutA, withoutA, withA, withA}, 1), next);
  const Tensor seconds = where(squeeze(moves, 1), gradient.candidates, select(wires_, 0, 1));
  updates.push_back({wires_, stack({select(wires_, 0, 0), seconds})});
  return updates;
}

void TrainedStack::read(Device& device, Stack& stack) const {
  stack.parameters = device.read(parameters_);
  stack.wires = device.read(wires_);
}

void TrainedStack::write(Device& device, const Stack& stack) const {
  device.write(parameters_, stack.parameters);
  device.write(wires_, stack.wires);
}

}  // namespace kiln::logic_lanes
