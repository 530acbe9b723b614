#include "engine/cpu/vectorise.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/vectorise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Highway's dispatch remembers its choice. `hwy::SupportedTargets` asks the processor each time, which in a virtual
// machine takes longer than a small kernel.
namespace kiln::cpu::HWY_NAMESPACE {
int64_t chosenTarget() { return HWY_TARGET; }
}  // namespace kiln::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace kiln::cpu {

HWY_EXPORT(chosenTarget);

VectorWidth vectorWidth() {
  const int64_t target = HWY_DYNAMIC_DISPATCH(chosenTarget)();
  if (target <= HWY_AVX3) return VectorWidth::Avx512;  // Better targets have lower bits.
  return target == HWY_AVX2 ? VectorWidth::Avx2 : VectorWidth::Baseline;
}

std::string vectorTargetName() {
  return vectorWidth() == VectorWidth::Avx512 ? "AVX-512" : hwy::TargetName(HWY_DYNAMIC_DISPATCH(chosenTarget)());
}

}  // namespace kiln::cpu
#endif
