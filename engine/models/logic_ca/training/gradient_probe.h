#pragma once

#include "engine/automata/objective.h"
#include "engine/compile/device.h"
#include "engine/gates/gate_probes.h"
#include "engine/models/logic_ca/model/wiring.h"

namespace kiln::logic_ca {

/// The objective must come from the coefficients, and they from the logits.
Program compileGradientProbe(Device& device, const automata::Objective& objective, const Tensor& coefficients,
                             const Tensor& logits);
/// After that program has run.
std::shared_ptr<const GradientProbe> readGradientProbe(const Program& program, const Wiring& wiring);

}  // namespace kiln::logic_ca
