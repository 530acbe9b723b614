#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace kiln::gpu {

/// What tells one GPU of a machine from another.
struct GpuIdentity {
  uint32_t vendor;   ///< Its PCI number.
  uint64_t address;  ///< On the PCI bus; 0 if unknown.
  std::string uuid;  ///< 32 hexadecimal digits.
};

/// Which of a node's GPUs a Slurm job may use; outside a job, all. Slurm says so through the variables of CUDA, ROCm
/// and oneAPI, which Vulkan drivers do not read. They list UUIDs, or positions on the bus among one maker's GPUs.
std::vector<bool> allocatedGpus(const std::vector<GpuIdentity>& gpus,
                                const std::function<std::string(const char*)>& variable);

}  // namespace kiln::gpu
