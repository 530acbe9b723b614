#pragma once

#include "engine/base/files.h"
#include "gpu/kernel.h"

namespace kiln {

struct VulkanOptions {
  /// Where compiled shaders are kept between runs; empty for nowhere.
  Path cacheFolder;
  /// When set, the Khronos validation layer checks every call and synchronisation, and reports here.
  std::function<void(std::string_view)> onValidationMessage;
  /// Holds kernels to the limits that the standard guarantees, and to few registers, as the smallest GPUs do.
  bool leastLimits = false;
};

/// The usable devices, in the order that "vulkan:N" counts. Throws Error with the reason if there is no loader or
/// driver.
std::vector<DeviceInfo> listVulkanDevices();

std::shared_ptr<Backend> makeVulkanBackend(int index, VulkanKernels kernels, const VulkanOptions& options);

/// The kernels of the core ops, a function for each family, and those of the models.
namespace gpu {
void addElementwiseKernels(VulkanKernels& kernels);
void addReduceKernels(VulkanKernels& kernels);
void addScanKernels(VulkanKernels& kernels);
void addIndexingKernels(VulkanKernels& kernels);
void addMatmulKernels(VulkanKernels& kernels);
void addFftKernels(VulkanKernels& kernels);
void addGateBlendKernels(VulkanKernels& kernels);
void addRolloutKernels(VulkanKernels& kernels);
void addSweepKernels(VulkanKernels& kernels);
void addNeuralKernels(VulkanKernels& kernels);
void addOscillatorKernels(VulkanKernels& kernels);
void addPictureKernels(VulkanKernels& kernels);
void addGateTreeKernels(VulkanKernels& kernels);
void addHardStepsKernels(VulkanKernels& kernels);
}  // namespace gpu

}  // namespace kiln
