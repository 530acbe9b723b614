#include "app/library/families.h"

#include "engine/models/linoss/family.h"
#include "engine/models/linoss/oscillator_cpu.h"
#include "engine/models/logic_ca/family.h"
#include "engine/models/logic_ca/rollout/rollout_cpu.h"
#include "engine/models/logic_lanes/family.h"
#include "engine/models/logic_lanes/sweep/sweep_cpu.h"
#include "engine/models/network/family.h"
#include "engine/models/network/gates/cpu/kernels.h"
#include "engine/models/neural_ca/family.h"
#include "engine/models/neural_ca/rollout/cpu/kernels.h"
#include "engine/models/supervised/pictures/sample_cpu.h"
#include "gpu/vulkan_backend.h"

#if KILN_WITH_VULKAN
#define KILN_IF_VULKAN(function) function
#else
#define KILN_IF_VULKAN(function) nullptr
#endif

namespace kiln {
namespace {

struct FamilyRow {
  const ModelFamily& (*family)();
  void (*addCpuKernels)(CpuKernels&) = nullptr;
  void (*addVulkanKernels)(VulkanKernels&) = nullptr;
};

constexpr std::array familyTable{
    FamilyRow{logic_ca::family, logic_ca::addRolloutKernels, KILN_IF_VULKAN(gpu::addRolloutKernels)},
    FamilyRow{logic_lanes::family, logic_lanes::addSweepKernels, KILN_IF_VULKAN(gpu::addSweepKernels)},
    FamilyRow{neural_ca::family, neural_ca::addRolloutKernels, KILN_IF_VULKAN(gpu::addNeuralKernels)},
    FamilyRow{linoss::family, linoss::addOscillatorKernels, KILN_IF_VULKAN(gpu::addOscillatorKernels)},
    FamilyRow{network::family, network::addGateTreeKernels, KILN_IF_VULKAN(gpu::addGateTreeKernels)},
};

}  // namespace

const std::vector<const ModelFamily*>& modelFamilies() {
  static const std::vector<const ModelFamily*> families = [] {
    std::vector<const ModelFamily*> all;
    all.reserve(familyTable.size());
    for (const FamilyRow& row : familyTable) all.push_back(&row.family());
    return all;
  }();
  return families;
}

void addFamilyKernels(Kernels& kernels) {
  supervised::addPictureKernels(kernels.cpu);
#if KILN_WITH_VULKAN
  gpu::addPictureKernels(kernels.vulkan);
#endif
  for (const FamilyRow& row : familyTable) {
    if (row.addCpuKernels) row.addCpuKernels(kernels.cpu);
    if (row.addVulkanKernels) row.addVulkanKernels(kernels.vulkan);
  }
}

}  // namespace kiln
