#pragma once

// Vulkan is loaded at run time, so that Kiln starts on machines without it.
#include <volk.h>

#include <functional>
#include <string_view>
#include <utility>

namespace kiln::gpu {

/// Opens the Vulkan loader, once. Throws Error if there is none.
void loadVulkan();

/// Throws Error, naming the call and the cause, unless the result is success.
void check(VkResult result, std::string_view call);

/// A Vulkan structure with only its type set.
template <class Structure>
Structure blank(VkStructureType type) {
  Structure structure{};
  structure.sType = type;
  return structure;
}

/// A handle that is destroyed with its owner.
template <class Handle>
class Owned {
 public:
  Owned() = default;
  Owned(Handle handle, std::function<void(Handle)> destroy) : handle_(handle), destroy_(std::move(destroy)) {}
  Owned(Owned&& other) noexcept { *this = std::move(other); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(handle_, other.handle_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Owned() {
    if (handle_ != Handle{}) destroy_(handle_);
  }

  Handle operator*() const { return handle_; }
  [[nodiscard]] const Handle* address() const { return &handle_; }

 private:
  Handle handle_{};
  std::function<void(Handle)> destroy_;
};

/// Makes a child of a device with one of the vkCreate... functions.
template <class Handle, class Info>
Owned<Handle> create(VkDevice device, const Info& info,
                     VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                     void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), std::string_view call) {
  Handle handle{};
  check(make(device, &info, nullptr, &handle), call);
  return {handle, [device, destroy](Handle owned) { destroy(device, owned, nullptr); }};
}

}  // namespace kiln::gpu
