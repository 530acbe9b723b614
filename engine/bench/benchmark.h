#pragma once

#include "engine/runs/runs.h"

namespace kiln {

/// Changes to a benchmark's own sizes; 0 keeps one.
struct BenchmarkSizes {
  int size = 0;   ///< A grid's side, a series' length, or a vector's elements.
  int steps = 0;  ///< Of a rollout.
};

/// The names of the standard benchmarks.
std::vector<std::string> benchmarkShapes();

/// Seconds for one: wall time for a training step, and device time for a single op on data that is there already.
double runBenchmark(const std::string& shape, Device device, const BenchmarkSizes& sizes = {});

}  // namespace kiln
