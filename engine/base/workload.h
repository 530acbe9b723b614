#pragma once

#include <limits>

namespace kiln {

/// A piece of work, estimated from its sizes alone.
struct Workload {
  double cpuSeconds = std::numeric_limits<double>::infinity();
  double gpuFloorSeconds = 0;  ///< What even the fastest GPU takes, for its latency.
  double bytes = 0;

  static Workload small() { return {.cpuSeconds = 0}; }
};

}  // namespace kiln
