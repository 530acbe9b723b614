#pragma once

#include <string>
#include <vector>

#include "gpu/models/logic_ca/rollout_layout.h"

namespace kiln::gpu {

/// The `run` function of one step, and the table of pairs of slots that it reads as `links`.
/// A pair is two 16-bit halves in shared memory, and otherwise a uvec2.
/// The text depends only on sizes, so runs with different seeds share compiled shaders.
struct RolloutShader {
  std::string source;
  std::vector<int32_t> links;
};

RolloutShader rolloutShader(const RolloutLayout& layout);

}  // namespace kiln::gpu
