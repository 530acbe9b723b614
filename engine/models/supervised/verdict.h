#pragma once

#include "engine/train/verdict.h"

namespace kiln::supervised {

/// It speaks of the snapshot's model, if that has a `FitProbe`, and otherwise of the best one.
Verdict diagnose(const Evidence& evidence);

}  // namespace kiln::supervised
