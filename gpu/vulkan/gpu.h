#pragma once

#include <map>

#include "gpu/vulkan/instance.h"

namespace kiln::gpu {

/// One allocation of device memory, shared by the buffers inside it.
struct MemoryBlock {
  Owned<VkDeviceMemory> memory;
  std::byte* mapped = nullptr;
  VkDeviceSize size = 0;
  VkDeviceSize used = 0;
};

struct GpuBuffer final : Buffer {
  std::shared_ptr<MemoryBlock> block;
  Owned<VkBuffer> handle;
  VkDeviceSize size = 0;
  std::byte* mapped = nullptr;  ///< Of a host-visible buffer, which is always coherent.

  static const GpuBuffer& of(const Buffer& buffer) { return static_cast<const GpuBuffer&>(buffer); }
};

enum class Memory : uint8_t { Device, Host };

/// An open Vulkan device with one compute queue, and its memory.
class Gpu {
 public:
  Gpu(int index, const VulkanOptions& options);

  [[nodiscard]] const Adapter& adapter() const { return adapter_; }
  [[nodiscard]] const GpuLimits& limits() const { return limits_; }
  [[nodiscard]] VkDevice device() const { return *device_; }
  [[nodiscard]] VkQueue queue() const { return queue_; }
  [[nodiscard]] VkCommandPool commandPool() const { return *commandPool_; }
  [[nodiscard]] VkFence fence() const { return *fence_; }
  Counters& counters() { return counters_; }
  [[nodiscard]] const Counters& counters() const { return counters_; }

  std::shared_ptr<GpuBuffer> allocate(int64_t bytes, Memory where);
  void write(const GpuBuffer& buffer, std::span<const std::byte> bytes);
  void read(const GpuBuffer& buffer, std::span<std::byte> bytes);

  /// A command buffer that is open for recording, and sees the results of all earlier ones.
  Owned<VkCommandBuffer> beginCommands();
  /// Makes its results visible to the host, and closes it.
  static void endCommands(VkCommandBuffer commands);
  /// Everything before it finishes before anything after it starts.
  static void barrier(VkCommandBuffer commands);
  /// Submits each buffer by itself, and waits for the last.
  void submitAndWait(std::span<const Owned<VkCommandBuffer>> buffers);

 private:
  [[nodiscard]] uint32_t memoryType(uint32_t allowed, Memory where) const;
  std::shared_ptr<MemoryBlock> blockFor(const VkMemoryRequirements& needs, Memory where);
  void copy(const GpuBuffer& from, const GpuBuffer& to, VkBufferCopy region);
  const GpuBuffer& staging();

  Instance instance_;
  Adapter adapter_;
  GpuLimits limits_{};
  Owned<VkDevice> device_;
  VkQueue queue_ = VK_NULL_HANDLE;
  Owned<VkCommandPool> commandPool_;
  Owned<VkFence> fence_;
  std::map<std::pair<uint32_t, Memory>, std::shared_ptr<MemoryBlock>> openBlocks_;
  std::shared_ptr<GpuBuffer> staging_;
  Counters counters_;
};

}  // namespace kiln::gpu
