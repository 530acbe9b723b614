#pragma once

#include "engine/models/neural_ca/model/rule.h"

namespace kiln::neural_ca {

/// It runs the CPU's kernel directly, so that a step costs no trip to a device.
std::unique_ptr<automata::Stepper> makeStepper(const Rule& rule, const Grid& grid);

}  // namespace kiln::neural_ca
