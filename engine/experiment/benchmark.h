#pragma once

#include "engine/experiment/runs.h"

namespace kiln {

/// The median wall time of warm, finished training steps, measured for about `budget` seconds.
double secondsPerStep(Task& task, const TrainSettings& settings, double budget);

/// The names of the standard benchmarks.
std::vector<std::string> benchmarkShapes();

/// Seconds for one: wall time for a training step, and device time for a single op on data that is there already.
double runBenchmark(const std::string& shape, Device device);

}  // namespace kiln
