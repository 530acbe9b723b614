#include "gpu/vulkan/gpu.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "engine/base/numbers.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"

namespace kiln::gpu {
namespace {

/// Drivers allow as few as 4,096 allocations, so small buffers share blocks.
constexpr VkDeviceSize blockBytes = 8 << 20;
constexpr size_t stagingBytes = 8 << 20;

constexpr VkPipelineStageFlags workStages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;

void barrierTo(VkCommandBuffer commands, VkPipelineStageFlags stages, VkAccessFlags access) {
  auto barrier = blank<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
  barrier.srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
  barrier.dstAccessMask = access;
  vkCmdPipelineBarrier(commands, workStages, stages, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

Adapter chooseAdapter(const Instance& instance, int index) {
  std::vector<Adapter> adapters = instance.adapters();
  if (index < 0 || index >= countOf(adapters)) {
    throw Error(fmt::format("there is no device vulkan:{}; the last is {}", index, adapters.back().info.id));
  }
  return std::move(adapters[index]);
}

/// Vulkan does not tell. Mesa 22 uses only half of RDNA 3's registers.
int registersOf(const VkPhysicalDeviceProperties& device) {
  const bool isRdna3 = std::string_view(device.deviceName).find("RADV GFX11") != std::string_view::npos;
  return isRdna3 && VK_API_VERSION_MAJOR(device.driverVersion) < 23 ? 128 : 255;
}

}  // namespace

Gpu::Gpu(int index, const VulkanOptions& options)
    : instance_(options.onValidationMessage), adapter_(chooseAdapter(instance_, index)) {
  const VkPhysicalDeviceLimits& limits = adapter_.properties.limits;
  limits_ = {.sharedBytes = static_cast<int>(std::min(limits.maxComputeSharedMemorySize, 48U << 10)),
             .workgroupSize = static_cast<int>(std::bit_floor(
                 std::min({256U, limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]}))),
             .bufferBytes = limits.maxStorageBufferRange,
             .registers = registersOf(adapter_.properties)};

  if (options.leastLimits)
    limits_ = {.sharedBytes = 16 << 10, .workgroupSize = 128, .bufferBytes = 1 << 27, .registers = 128};

  const float priority = 1;
  auto queue = blank<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
  queue.queueFamilyIndex = adapter_.queueFamily;
  queue.queueCount = 1;
  queue.pQueuePriorities = &priority;
  auto info = blank<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queue;
  const char* const floatControls = VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME;
  info.enabledExtensionCount = adapter_.canPreserveNan ? 1 : 0;
  info.ppEnabledExtensionNames = &floatControls;
  VkDevice handle = VK_NULL_HANDLE;
  check(vkCreateDevice(adapter_.handle, &info, nullptr, &handle), "vkCreateDevice");
  device_ = {handle, [](VkDevice owned) { vkDestroyDevice(owned, nullptr); }};
  vkGetDeviceQueue(handle, adapter_.queueFamily, 0, &queue_);

  auto pool = blank<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
  pool.queueFamilyIndex = adapter_.queueFamily;
  commandPool_ = create(handle, pool, vkCreateCommandPool, vkDestroyCommandPool, "vkCreateCommandPool");
  fence_ = create(handle, blank<VkFenceCreateInfo>(VK_STRUCTURE_TYPE_FENCE_CREATE_INFO), vkCreateFence, vkDestroyFence,
                  "vkCreateFence");
}

uint32_t Gpu::memoryType(uint32_t allowed, Memory where) const {
  using Choices = std::array<VkMemoryPropertyFlags, 2>;
  constexpr VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  // The standard guarantees the second choice of each.
  for (const VkMemoryPropertyFlags wanted : where == Memory::Host
                                                ? Choices{visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, visible}
                                                : Choices{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0}) {
    for (uint32_t type = 0; type < adapter_.memory.memoryTypeCount; ++type) {
      if ((allowed >> type & 1U) != 0 && (adapter_.memory.memoryTypes[type].propertyFlags & wanted) == wanted)
        return type;
    }
  }
  throw Error(adapter_.info.name + " has no memory type for buffers");
}

std::shared_ptr<MemoryBlock> Gpu::blockFor(const VkMemoryRequirements& needs, Memory where) {
  const uint32_t type = memoryType(needs.memoryTypeBits, where);
  const bool shared = needs.size <= blockBytes / 8;
  std::shared_ptr<MemoryBlock>& open = openBlocks_[{type, where}];
  if (shared && open && open.use_count() == 1) open->used = 0;
  if (shared && open && open->used + needs.alignment + needs.size <= open->size) return open;

  auto block = std::make_shared<MemoryBlock>();
  auto info = blank<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
  info.allocationSize = block->size = shared ? blockBytes : needs.size;
  info.memoryTypeIndex = type;
  block->memory = create(device(), info, vkAllocateMemory, vkFreeMemory,
                         "allocating " + formatBytes(static_cast<int64_t>(block->size)));
  if (where == Memory::Host) {
    void* mapped = nullptr;
    check(vkMapMemory(device(), *block->memory, 0, VK_WHOLE_SIZE, 0, &mapped), "vkMapMemory");
    block->mapped = static_cast<std::byte*>(mapped);
  }
  if (shared) open = block;
  return block;
}

std::shared_ptr<GpuBuffer> Gpu::allocate(int64_t bytes, Memory where) {
  if (where == Memory::Device && bytes > limits_.bufferBytes) {
    throw Error(fmt::format("a tensor of {} is too large for {}, whose limit is {}", formatBytes(bytes),
                            adapter_.info.name, formatBytes(limits_.bufferBytes)));
  }
  ++counters_.allocations;
  auto buffer = std::make_shared<GpuBuffer>();
  auto info = blank<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
  info.size = buffer->size = roundUp(std::max<int64_t>(bytes, 1), 16);  // Shaders may read whole vec4s.
  info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  buffer->handle = create(device(), info, vkCreateBuffer, vkDestroyBuffer, "vkCreateBuffer");
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device(), *buffer->handle, &needs);
  needs.alignment = std::max<VkDeviceSize>(needs.alignment, 256);  // Keeps coalesced reads within cache lines.
  buffer->block = blockFor(needs, where);
  MemoryBlock& block = *buffer->block;
  const VkDeviceSize offset = (block.used + needs.alignment - 1) / needs.alignment * needs.alignment;
  block.used = offset + needs.size;
  check(vkBindBufferMemory(device(), *buffer->handle, *block.memory, offset), "vkBindBufferMemory");
  if (block.mapped) buffer->mapped = block.mapped + offset;
  return buffer;
}

const GpuBuffer& Gpu::staging() {
  if (!staging_) staging_ = allocate(stagingBytes, Memory::Host);
  return *staging_;
}

void Gpu::copy(const GpuBuffer& from, const GpuBuffer& to, VkBufferCopy region) {
  const Owned<VkCommandBuffer> commands = beginCommands();
  vkCmdCopyBuffer(*commands, *from.handle, *to.handle, 1, &region);
  endCommands(*commands);
  submitAndWait({&commands, 1});
}

void Gpu::write(const GpuBuffer& buffer, std::span<const std::byte> bytes) {
  for (size_t at = 0; at < bytes.size(); at += stagingBytes) {
    const size_t count = std::min(stagingBytes, bytes.size() - at);
    std::copy_n(&bytes[at], count, staging().mapped);
    copy(staging(), buffer, {0, at, count});
  }
}

void Gpu::read(const GpuBuffer& buffer, std::span<std::byte> bytes) {
  for (size_t at = 0; at < bytes.size(); at += stagingBytes) {
    const size_t count = std::min(stagingBytes, bytes.size() - at);
    copy(buffer, staging(), {at, 0, count});
    std::copy_n(staging().mapped, count, &bytes[at]);
  }
}

Owned<VkCommandBuffer> Gpu::beginCommands() {
  auto info = blank<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
  info.commandPool = *commandPool_;
  info.commandBufferCount = 1;
  VkCommandBuffer handle = VK_NULL_HANDLE;
  check(vkAllocateCommandBuffers(device(), &info, &handle), "vkAllocateCommandBuffers");
  Owned<VkCommandBuffer> commands(
      handle, [this](VkCommandBuffer owned) { vkFreeCommandBuffers(device(), *commandPool_, 1, &owned); });
  const auto begin = blank<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
  check(vkBeginCommandBuffer(handle, &begin), "vkBeginCommandBuffer");
  barrier(handle);
  return commands;
}

void Gpu::endCommands(VkCommandBuffer commands) {
  barrierTo(commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
  check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");
}

void Gpu::barrier(VkCommandBuffer commands) {
  barrierTo(commands, workStages,
            VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_READ_BIT |
                VK_ACCESS_TRANSFER_WRITE_BIT);
}

void Gpu::submitAndWait(std::span<const Owned<VkCommandBuffer>> buffers) {
  for (const Owned<VkCommandBuffer>& commands : buffers) {
    auto submit = blank<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
    submit.commandBufferCount = 1;
    submit.pCommandBuffers = commands.address();
    check(vkQueueSubmit(queue_, 1, &submit, &commands == &buffers.back() ? *fence_ : VK_NULL_HANDLE), "vkQueueSubmit");
  }
  ++counters_.waits;
  // Being woken takes a good part of a short step, so the first milliseconds are spent asking.
  const double pollSeconds = adapter_.info.kind == DeviceInfo::Kind::Gpu ? 5e-3 : 0;
  for (const Stopwatch waited; waited.seconds() < pollSeconds && vkGetFenceStatus(device(), *fence_) == VK_NOT_READY;)
    continue;
  check(vkWaitForFences(device(), 1, fence_.address(), VK_TRUE, UINT64_MAX), "vkWaitForFences");
  check(vkResetFences(device(), 1, fence_.address()), "vkResetFences");
}

}  // namespace kiln::gpu
