#pragma once

#include "engine/nn/modules.h"

/// Differentiable logic gates (Petersen et al., arXiv:2210.08277).
namespace kiln {

/// Operation k has the bits of k as its outputs for (a, b) = 00, 01, 10, 11, most significant first.
inline constexpr int gateOperations = 16;
inline constexpr int passA = 3;
inline constexpr int passB = 5;

/// The two inputs of a gate, as positions in the layer before it.
struct Wire {
  int32_t a;
  int32_t b;
  bool operator==(const Wire&) const = default;
};

enum class WiringStyle : uint8_t {
  Unique,  ///< Distinct pairs of near neighbours.
  Random,  ///< Shuffled, with every input used about equally often.
};

/// The most gates that unique wiring can give distinct pairs.
constexpr int64_t distinctPairs(int64_t inputs) { return inputs * (inputs - 1) / 2; }

std::vector<Wire> makeWires(int inputs, int gates, WiringStyle style, Random& random);

/// [gates, 16] logits that favour passing input a through.
Array passThroughLogits(int64_t gates, double logit);

/// From [gates, 16] logits to the [gates, 4] coefficients of c0 + c1 a + c2 b + c3 ab, for the mean of the operations
/// under the softmax.
Tensor softCoefficients(const Tensor& logits);
/// Those of the operation with the largest logit.
Tensor hardCoefficients(const Tensor& logits);
/// soft + hardness * (hard - soft), with the gradient of the soft ones. The hardness is a scalar.
Tensor blendedCoefficients(const Tensor& logits, const Tensor& hardness);

/// A layer of gates with fixed wires, on the last axis. It is soft in training and hard otherwise.
class LogicLayer final : public Module {
 public:
  LogicLayer(int inputs, int gates, Random& random, WiringStyle style = WiringStyle::Random, double passLogit = 5);
  Tensor operator()(const Tensor& x, Pass& pass) const override;
  void visit(const Visitor& visitor) const override;

  Variable logits;  ///< [gates, 16]
  Variable wires;   ///< Integers, [2, gates]

 private:
  int inputs_;
};

/// Class scores from gates: sums each of `groups` equal stretches of the last axis, and divides by a temperature.
class GroupSum final : public Module {
 public:
  explicit GroupSum(int64_t groups, double temperature = 1) : groups_(groups), temperature_(temperature) {}
  Tensor operator()(const Tensor& x, Pass& pass) const override;

 private:
  int64_t groups_;
  double temperature_;
};

}  // namespace kiln
