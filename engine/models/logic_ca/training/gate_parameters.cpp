#include "engine/models/logic_ca/training/gate_parameters.h"

namespace kiln::logic_ca {

GateParameters::GateParameters(const ModelSettings& model)
    : form_(model.gates),
      temperature_(model.temperature),
      initial_(passThroughParameters(form_, model.gateCount(), model.passLogit)),
      variable_(initial_),
      logits_(arePlain() ? variable_ : gateLogits(form_, variable_) / temperature_) {}

Array GateParameters::readLogits(Device& device) {
  if (arePlain()) return device.read(variable_);
  if (!reader_) reader_ = device.compile({logits_});
  reader_->run();
  return reader_->output();
}

void GateParameters::writeLogits(Device& device, const Array& logits) const {
  Array warm = logits;
  for (float& logit : warm.floats()) logit *= static_cast<float>(temperature_);
  device.write(variable_, gateParameters(form_, warm));
}

}  // namespace kiln::logic_ca
