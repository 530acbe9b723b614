#pragma once

#include <cstdint>

#include "engine/nn/gates.h"

namespace kiln {

/// How a gate's trained parameters stand for its 16 logits. The four-parameter forms (arXiv:2510.03250) give each row
/// of the truth table a probability of its own, which is a softmax whose logits are sums over the rows.
enum class GateForm : uint8_t {
  Softmax,  ///< The parameters are the logits.
  Sigmoid,  ///< sigmoid(θ) for each row.
  Sine,     ///< ½ + ½ sin θ for each row.
};

inline std::vector<std::string> gateFormNames() { return {"softmax", "sigmoid", "sine"}; }

/// From [gates, 16] or [gates, 4] parameters to [gates, 16] logits.
Tensor gateLogits(GateForm form, const Tensor& parameters);
/// The inverse, for logits that the form can express.
Array gateParameters(GateForm form, const Array& logits);
/// Parameters that favour passing input a through. The sine form starts at θ = ±1.2 whatever the strength.
Array passThroughParameters(GateForm form, int64_t gates, double strength);
/// Logits that every form can express, with `strength` between an operation and its nearest rivals.
void decideGate(std::span<float> logits, int operation, double strength);

/// With standard Gumbel noise, each operation has the largest logit as often as the softmax says (arXiv:2506.07500).
Tensor gumbelNoise(const Shape& shape, const RandomKey& key);

}  // namespace kiln
