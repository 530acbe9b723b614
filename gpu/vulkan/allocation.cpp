#include "gpu/vulkan/allocation.h"

#include <algorithm>
#include <map>

#include "engine/base/text.h"

namespace kiln::gpu {
namespace {

bool namesGpu(std::string_view entry, int64_t position, const std::string& uuid) {
  if (const auto number = parseInteger(entry)) return *number == position;
  std::string digits = lowerCase(trimmed(entry));
  if (!digits.starts_with("gpu-") && !digits.starts_with("mig-")) return false;
  digits.erase(0, 4);
  std::erase(digits, '-');
  return !digits.empty() && uuid.starts_with(digits);
}

}  // namespace

std::vector<bool> allocatedGpus(const std::vector<GpuIdentity>& gpus,
                                const std::function<std::string(const char*)>& variable) {
  static const std::map<uint32_t, const char*> variableOfVendor{
      {0x10de, "CUDA_VISIBLE_DEVICES"}, {0x1002, "ROCR_VISIBLE_DEVICES"}, {0x8086, "ZE_AFFINITY_MASK"}};
  std::vector<bool> allowed(gpus.size(), true);
  if (variable("SLURM_JOB_ID").empty()) return allowed;
  for (size_t index = 0; index < gpus.size(); ++index) {
    const GpuIdentity& gpu = gpus[index];
    if (!variableOfVendor.contains(gpu.vendor)) continue;
    const std::string list = variable(variableOfVendor.at(gpu.vendor));
    if (list.empty()) continue;  // The cluster does not hand out GPUs, or hides those of other jobs.
    int64_t position = 0;
    for (size_t other = 0; other < gpus.size(); ++other) {
      if (gpus[other].vendor == gpu.vendor && std::pair(gpus[other].address, other) < std::pair(gpu.address, index))
        ++position;
    }
    allowed[index] = std::ranges::any_of(split(list, ','),
                                         [&](std::string_view entry) { return namesGpu(entry, position, gpu.uuid); });
  }
  return allowed;
}

}  // namespace kiln::gpu
