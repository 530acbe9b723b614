#pragma once

#include <unordered_map>

#include "gpu/vulkan/disk_cache.h"
#include "gpu/vulkan/gpu.h"

namespace kiln::gpu {

/// Starts glslang, once for the process.
void startShaderCompiler();

struct Pipeline {
  Owned<VkDescriptorSetLayout> setLayout;
  Owned<VkPipelineLayout> layout;
  Owned<VkPipeline> handle;
};

struct PushConstants {
  std::array<int32_t, 4> arguments;
  uint32_t firstGroup;
};

/// Turns dispatches into pipelines. Both the SPIR-V and the driver's own code are cached on disk.
class Pipelines {
 public:
  Pipelines(Gpu& gpu, const Path& cacheFolder) : gpu_(gpu), cache_(cacheFolder) {}

  const Pipeline& get(const Dispatch& dispatch);
  [[nodiscard]] const DiskCache& cache() const { return cache_; }
  /// Starts the key of a cache entry that holds only for this device and driver.
  [[nodiscard]] std::string driverKey() const;

 private:
  std::vector<uint32_t> spirv(const std::string& glsl);
  Pipeline build(const std::string& glsl, size_t bindings);

  Gpu& gpu_;
  DiskCache cache_;
  std::unordered_map<std::string, Pipeline> pipelines_;
};

}  // namespace kiln::gpu
