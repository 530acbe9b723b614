#include "tests/support/hooked_device.h"

#include "app/library/devices.h"
#include "engine/cpu/cpu_backend.h"

namespace kiln::test {
namespace {

class HookedBackend final : public Backend {
 public:
  HookedBackend(std::function<void()> hook, const std::optional<DeviceInfo>& info)
      : hook_(std::move(hook)), real_(makeCpuBackend(3, builtinKernels().cpu)), info_(info.value_or(real_->info())) {
    info_.maxKernelBuffers = real_->info().maxKernelBuffers;
  }
  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] Counters counters() const override { return real_->counters(); }
  std::shared_ptr<Buffer> allocate(int64_t bytes) override { return real_->allocate(bytes); }
  void write(Buffer& buffer, std::span<const std::byte> bytes) override { real_->write(buffer, bytes); }
  void read(const Buffer& buffer, std::span<std::byte> bytes) override { real_->read(buffer, bytes); }
  std::unique_ptr<Executable> prepare(const Plan& plan) override {
    return std::make_unique<Hooked>(hook_, real_->prepare(plan));
  }

 private:
  struct Hooked final : Executable {
    Hooked(std::function<void()> before, std::unique_ptr<Executable> wrapped)
        : hook(std::move(before)), real(std::move(wrapped)) {}
    double run() override {
      hook();
      return real->run();
    }
    std::function<void()> hook;
    std::unique_ptr<Executable> real;
  };

  std::function<void()> hook_;
  std::shared_ptr<Backend> real_;
  DeviceInfo info_;
};

}  // namespace

Device hookedDevice(std::function<void()> hook, const std::optional<DeviceInfo>& info) {
  return Device(std::make_shared<HookedBackend>(std::move(hook), info));
}

}  // namespace kiln::test
