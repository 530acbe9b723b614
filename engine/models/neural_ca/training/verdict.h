#pragma once

#include "engine/train/verdict.h"

namespace kiln::neural_ca {

Verdict diagnose(const Evidence& evidence);

}  // namespace kiln::neural_ca
