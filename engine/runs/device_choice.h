#pragma once

#include "engine/runs/sweep.h"

namespace kiln {

/// Whether the CPU should finish an experiment sooner than even a fast GPU, which takes time to open and has a floor
/// under each step. It is estimated from sizes alone.
bool isTooSmallForAGpu(const Experiment& experiment);
/// Whether every variant is.
bool isTooSmallForAGpu(const Sweep& sweep);
/// Whether a run was on the CPU last. It resumes where it was, so that it rounds as it did.
bool belongsOnTheCpu(const RunFolder& run);

}  // namespace kiln
