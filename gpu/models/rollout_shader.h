#pragma once

#include "gpu/models/rollout_layout.h"

namespace kiln::gpu {

/// The `run` function of one step, and the table of wires and fan-outs that it reads as `links`.
/// The text depends only on sizes, so runs with different seeds share compiled shaders.
struct RolloutShader {
  std::string source;
  std::vector<int32_t> links;
};

RolloutShader forwardShader(const RolloutLayout& layout);
RolloutShader backwardShader(const RolloutLayout& layout);

}  // namespace kiln::gpu
