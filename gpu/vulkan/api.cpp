#define VOLK_IMPLEMENTATION
#include "gpu/vulkan/api.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "engine/base/error.h"

namespace kiln::gpu {
namespace {

void* loader() {
  static void* const library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  return library;
}

/// The loader's exported functions serve every instance and device, so several can be open at once.
PFN_vkVoidFunction exported(VkInstance /*instance*/, const char* name) {
  return reinterpret_cast<PFN_vkVoidFunction>(dlsym(loader(), name));
}

std::string explain(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "the computer is out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "the GPU is out of memory";
    case VK_ERROR_DEVICE_LOST: return "the GPU was lost; the CPU can continue from the last checkpoint";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "no Vulkan 1.1 driver is installed";
    case VK_ERROR_INITIALIZATION_FAILED: return "the Vulkan driver did not start";
    case VK_ERROR_LAYER_NOT_PRESENT: return "the Vulkan validation layer is not installed";
    default: return fmt::format("Vulkan error {}", static_cast<int>(result));
  }
}

}  // namespace

void loadVulkan() {
  if (!loader()) throw Error("the Vulkan loader, libvulkan.so.1, is not installed");
  [[maybe_unused]] static const bool loaded = [] {
    volkInitializeCustom(exported);
    volkLoadInstance(VK_NULL_HANDLE);
    vkGetInstanceProcAddr =
        reinterpret_cast<PFN_vkGetInstanceProcAddr>(exported(VK_NULL_HANDLE, "vkGetInstanceProcAddr"));
    return true;
  }();
}

void check(VkResult result, std::string_view call) {
  if (result != VK_SUCCESS) throw Error(fmt::format("{} ({})", explain(result), call));
}

}  // namespace kiln::gpu
