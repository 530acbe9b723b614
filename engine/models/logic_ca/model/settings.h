#pragma once

#include "engine/automata/settings.h"
#include "engine/base/fields.h"
#include "engine/gates/gate_forms.h"
#include "engine/models/logic_ca/model/wiring.h"

namespace kiln::logic_ca {

struct ModelSettings {
  int channels = 8;
  int kernels = 16;
  std::vector<int> perceive{8, 4, 2};
  std::vector<int> update{256, 256, 256, 256, 256, 256, 256, 256, 256, 256, 128, 64, 32, 16, 8, 8};
  WiringStyle wiring = WiringStyle::Unique;
  bool wiringPerKernel = true;
  GateForm gates = GateForm::Softmax;
  double temperature = 1;
  double passLogit = 7;
  double gumbelNoise = 0;
  double mendBelow = 0.05;

  [[nodiscard]] int64_t updateInputs() const { return channels * (1 + int64_t{kernels} * perceive.back()); }
  [[nodiscard]] int64_t gateCount() const;
  /// How many gates one cell evaluates in one step.
  [[nodiscard]] int64_t gatesPerCell() const;
  bool operator==(const ModelSettings&) const = default;
};

Fields describe(ModelSettings& model, const automata::Settings& settings);

/// What stops the model from being built, beyond the range of each field.
Problems check(const ModelSettings& model);

/// Roughly the memory that training takes.
int64_t trainingBytes(const automata::Settings& settings, const ModelSettings& model, int batch);

Wiring makeWiring(const ModelSettings& model, uint32_t seed);

}  // namespace kiln::logic_ca
