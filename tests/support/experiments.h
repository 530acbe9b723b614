#pragma once

#include "engine/runs/runs.h"

namespace kiln::test {

/// A checkerboard small enough to solve in a moment.
Experiment smallCheckerboard();

/// Trains to the end, and returns the history.
Metrics trainToEnd(Run& run);

}  // namespace kiln::test
