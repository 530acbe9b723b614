#include "engine/gates/gate_forms.h"

#include <bit>
#include <cmath>

namespace kiln {
namespace {

constexpr int tableRows = 4;

/// The operation that is true in one row alone.
constexpr int onlyRow(int row) { return 8 >> row; }

}  // namespace

Tensor gateLogits(GateForm form, const Tensor& parameters) {
  if (form == GateForm::Softmax) return parameters;
  Array truths({DType::F32, {tableRows, gateOperations}});
  for (int at = 0; at < truths.size(); ++at)
    truths.floats()[at] = (at % gateOperations & onlyRow(at / gateOperations)) != 0 ? 1 : 0;
  constexpr double edge = 1 + 1e-6;  // Keeps the odds finite at the sine's peaks.
  const Tensor odds = form == GateForm::Sigmoid ? parameters : log((edge + sin(parameters)) / (edge - sin(parameters)));
  return matmul(odds, constant(truths));
}

Array gateParameters(GateForm form, const Array& logits) {
  if (form == GateForm::Softmax) return logits;
  Array parameters({DType::F32, {logits.size() / gateOperations, tableRows}});
  for (int64_t at = 0; at < parameters.size(); ++at) {
    const auto gate = logits.floats().subspan(at / tableRows * gateOperations, gateOperations);
    const float odds = gate[onlyRow(static_cast<int>(at % tableRows))] - gate[0];
    parameters.floats()[at] = form == GateForm::Sigmoid ? odds : std::asin(std::tanh(odds / 2));
  }
  return parameters;
}

Array passThroughParameters(GateForm form, int64_t gates, double strength) {
  if (form == GateForm::Softmax) return passThroughLogits(gates, strength);
  const float size = form == GateForm::Sine ? 1.2F : static_cast<float>(strength);
  Array parameters({DType::F32, {gates, tableRows}});
  for (int64_t at = 0; at < parameters.size(); ++at)
    parameters.floats()[at] = (passA & onlyRow(static_cast<int>(at % tableRows))) != 0 ? size : -size;
  return parameters;
}

void decideGate(std::span<float> logits, int operation, double strength) {
  for (int k = 0; k < gateOperations; ++k)
    logits[k] = static_cast<float>(strength * (1 - std::popcount(static_cast<unsigned>(k ^ operation))));
}

Tensor gumbelNoise(const Shape& shape, const RandomKey& key) {
  return -log(-log(maximum(randomUniform(shape, key), 0x1p-25)));
}

}  // namespace kiln
