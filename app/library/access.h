#pragma once

#include "app/library/devices.h"
#include "engine/runs/runs.h"

namespace kiln {

/// This machine's devices, with the CPU described as having so many threads; 0 for every core.
inline DeviceAccess deviceAccess(int threads) {
  return {[threads] { return surveyDevices(threads); },
          [](const std::string& name, int own) { return openDevice(name, {.threads = own}); }};
}

}  // namespace kiln
