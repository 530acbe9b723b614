#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/compile/device.h"
#include "engine/cpu/kernel.h"
#include "gpu/kernel.h"

namespace kiln {

/// The kernels of both back ends. Add to these to run an op of your own.
struct Kernels {
  CpuKernels cpu;
  VulkanKernels vulkan;
};

Kernels builtinKernels();

struct DeviceOptions {
  int threads = 0;  ///< For the CPU; 0 means every core.
  Kernels kernels = builtinKernels();
  /// When set, Vulkan's validation layer is on and reports here.
  std::function<void(std::string_view)> onValidationMessage{};
};

/// Opens "cpu", "vulkan", "vulkan:N" or "auto", which is a real GPU if one opens and otherwise the CPU.
/// Throws InputError, with the reason, if there is no such device.
Device openDevice(std::string_view name = "auto", const DeviceOptions& options = {});

/// The CPU, then every usable Vulkan device.
DeviceSurvey surveyDevices(int threads = 0);

}  // namespace kiln
