#include "app/library/devices.h"

#include <fmt/format.h>

#include "app/library/families.h"
#include "engine/base/log.h"
#include "engine/base/system.h"
#include "engine/base/text.h"
#include "engine/circuit/hard_steps.h"
#include "engine/cpu/cpu_backend.h"
#include "engine/gates/gate_blend_cpu.h"
#include "gpu/vulkan_backend.h"

namespace kiln {
namespace {

// Discarded `if constexpr` branches need no definitions, so a build without Vulkan links without gpu/.
constexpr bool withVulkan = KILN_WITH_VULKAN;
constexpr const char* builtWithoutVulkan = "this build of Kiln has no Vulkan support";

int threadCount(int asked) { return asked > 0 ? asked : availableCores(); }

Device openVulkan([[maybe_unused]] int index, [[maybe_unused]] const DeviceOptions& options) {
  if constexpr (withVulkan) {
    const Path cache = cacheFolder();
    return Device(makeVulkanBackend(index, options.kernels.vulkan,
                                    {cache.empty() ? cache : cache / "shaders", options.onValidationMessage}));
  } else {
    throw Error(builtWithoutVulkan);
  }
}

}  // namespace

Kernels builtinKernels() {
  Kernels kernels;
  for (const auto add :
       {cpu::addElementwiseKernels, cpu::addReduceKernels, cpu::addScanKernels, cpu::addIndexingKernels,
        cpu::addMatmulKernels, cpu::addFftKernels, addGateBlendKernels, addHardStepsKernels}) {
    add(kernels.cpu);
  }
  if constexpr (withVulkan) {
    for (const auto add :
         {gpu::addElementwiseKernels, gpu::addReduceKernels, gpu::addScanKernels, gpu::addIndexingKernels,
          gpu::addMatmulKernels, gpu::addFftKernels, gpu::addGateBlendKernels, gpu::addHardStepsKernels}) {
      add(kernels.vulkan);
    }
  }
  addFamilyKernels(kernels);
  return kernels;
}

DeviceSurvey surveyDevices(int threads) {
  DeviceSurvey survey{.devices = {describeCpu(threadCount(threads))}, .automatic = 0, .reason = builtWithoutVulkan};
  if constexpr (withVulkan) {
    try {
      for (const DeviceInfo& device : listVulkanDevices()) survey.devices.push_back(device);
      const bool real = survey.devices[1].kind == DeviceInfo::Kind::Gpu;
      survey.automatic = real ? 1 : 0;
      survey.reason = real ? "it is the most capable GPU; work that it is too slow or too small for stays on the CPU"
                           : "the only Vulkan driver is a software one, which is slower than the CPU";
    } catch (const Error& error) {
      survey.reason = error.what();
    }
  }
  return survey;
}

Device openDevice(std::string_view name, const DeviceOptions& options) {
  std::string id = lowerCase(name);
  if (id == "auto") {
    try {
      return openDevice(surveyDevices().chosen().id, options);
    } catch (const InputError& error) {
      logging::warn(fmt::format("{}; auto takes the CPU", error.what()));
      id = "cpu";
    }
  }
  if (id == "cpu") return Device(makeCpuBackend(threadCount(options.threads), options.kernels.cpu));
  const auto index = id == "vulkan" ? 0 : id.starts_with("vulkan:") ? parseInteger(id.substr(7)) : std::nullopt;
  if (!index || *index < 0 || *index > 999) {
    throw InputError("", fmt::format("unknown device '{}'; use auto, cpu, vulkan or vulkan:N", name));
  }
  try {
    return openVulkan(static_cast<int>(*index), options);
  } catch (const Error& error) {
    throw InputError(
        "", fmt::format("cannot use the device '{}': {}. The device 'cpu' needs no driver", name, error.what()));
  }
}

}  // namespace kiln
