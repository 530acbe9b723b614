#include "gpu/vulkan/recording.h"

namespace kiln {
namespace {

class VulkanBackend final : public Backend {
 public:
  VulkanBackend(int index, VulkanKernels kernels, const VulkanOptions& options)
      : gpu_(index, options), pipelines_(gpu_, options.cacheFolder), kernels_(std::move(kernels)) {}

  [[nodiscard]] const DeviceInfo& info() const override { return gpu_.adapter().info; }
  [[nodiscard]] Counters counters() const override { return gpu_.counters(); }
  std::shared_ptr<Buffer> allocate(int64_t bytes) override { return gpu_.allocate(bytes, gpu::Memory::Device); }
  void write(Buffer& buffer, std::span<const std::byte> bytes) override {
    gpu_.write(gpu::GpuBuffer::of(buffer), bytes);
  }
  void read(const Buffer& buffer, std::span<std::byte> bytes) override { gpu_.read(gpu::GpuBuffer::of(buffer), bytes); }

  std::unique_ptr<Executable> prepare(const Plan& plan) override {
    return std::make_unique<gpu::Recording>(gpu_, pipelines_, kernels_, plan);
  }

 private:
  gpu::Gpu gpu_;
  gpu::Pipelines pipelines_;
  VulkanKernels kernels_;
};

}  // namespace

std::vector<DeviceInfo> listVulkanDevices() {
  std::vector<DeviceInfo> devices;
  for (const gpu::Adapter& adapter : gpu::Instance().adapters()) devices.push_back(adapter.info);
  return devices;
}

std::shared_ptr<Backend> makeVulkanBackend(int index, VulkanKernels kernels, const VulkanOptions& options) {
  return std::make_shared<VulkanBackend>(index, std::move(kernels), options);
}

}  // namespace kiln
