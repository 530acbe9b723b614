#include "engine/cpu/vectorise.h"

#include <hwy/targets.h>

namespace kiln::cpu {

VectorWidth vectorWidth() {
  const int64_t targets = hwy::SupportedTargets();
  if ((targets & HWY_AVX3) != 0) return VectorWidth::Avx512;
  return (targets & HWY_AVX2) != 0 ? VectorWidth::Avx2 : VectorWidth::Baseline;
}

std::string vectorTargetName() {
  if (vectorWidth() == VectorWidth::Avx512) return "AVX-512";
  const int64_t targets = hwy::SupportedTargets();
  return hwy::TargetName(targets & -targets);  // The lowest bit is the best target.
}

}  // namespace kiln::cpu
