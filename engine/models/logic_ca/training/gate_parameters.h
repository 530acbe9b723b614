#pragma once

#include <optional>

#include "engine/compile/device.h"
#include "engine/models/logic_ca/model/settings.h"

namespace kiln::logic_ca {

/// What the optimizer trains, and the [gates, 16] logits that it stands for, form and temperature included.
class GateParameters {
 public:
  explicit GateParameters(const ModelSettings& model);

  [[nodiscard]] const Variable& variable() const { return variable_; }
  [[nodiscard]] const Tensor& logits() const { return logits_; }
  /// Whether the parameters are the logits themselves.
  [[nodiscard]] bool arePlain() const { return form_ == GateForm::Softmax && temperature_ == 1; }

  Array readLogits(Device& device);
  void writeLogits(Device& device, const Array& logits) const;
  /// Back to passing the first input through.
  void reset(Device& device) const { device.write(variable_, initial_); }

 private:
  GateForm form_;
  double temperature_;
  Array initial_;
  Variable variable_;
  Tensor logits_;
  std::optional<Program> reader_;
};

}  // namespace kiln::logic_ca
