#pragma once

#include "engine/experiment/sweep.h"

namespace kiln {

/// Whether the CPU should finish an experiment sooner than even a fast GPU, which takes time to open and has a floor
/// under each step. It is estimated from sizes alone, so a run resumes on the device that it began on.
bool isTooSmallForAGpu(const Experiment& experiment);
/// Whether every variant is.
bool isTooSmallForAGpu(const Sweep& sweep);

}  // namespace kiln
