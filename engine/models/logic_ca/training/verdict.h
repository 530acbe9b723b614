#pragma once

#include "engine/train/verdict.h"

namespace kiln::logic_ca {

/// It reads only the end of the present attempt's history, so its cost does not grow with the run.
Verdict diagnose(const Evidence& evidence);

}  // namespace kiln::logic_ca
