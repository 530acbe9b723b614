#pragma once

#include <limits>

#include "engine/runs/runs.h"
#include "engine/runs/sweep.h"

/// What "auto" takes.
namespace kiln {

Workload workloadOf(const Experiment& experiment);
/// That of its largest variant.
Workload workloadOf(const Sweep& sweep);

struct DeviceChoice {
  Device device;
  std::string reason;  ///< It follows "because".
};

/// The machine's best GPU if it opens, has the memory, and should finish sooner; otherwise the CPU. The speed of a GPU
/// is measured against the CPU's once, and kept in the user's cache. For small work, no driver is loaded.
DeviceChoice chooseDevice(const DeviceAccess& access, const Workload& work, int threads = 0);
/// A run resumes on the kind of device that it was on, if it can, so that it rounds as it did.
DeviceChoice chooseDevice(const DeviceAccess& access, const RunFolder& resumed, int threads = 0);

}  // namespace kiln
