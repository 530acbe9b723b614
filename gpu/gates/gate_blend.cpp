#include "engine/gates/gate_blend.h"

#include "engine/base/numbers.h"
#include "gpu/gates/gate_blend.glsl.h"
#include "gpu/vulkan_backend.h"

namespace kiln::gpu {
namespace {

void lower(VulkanContext& context, bool backward) {
  const int64_t gates = context.inputType(0).shape[0];
  context.dispatch({.source = defines({{"GATES", gates}, {"BACKWARD", backward}}) + gateBlendGlsl,
                    .bindings = {reads("logits", "vec4", context.input(0)),
                                 reads("given", backward ? "vec4" : "float", context.input(1)),
                                 writes("result", "vec4", context.output())},
                    .groups = ceilDiv(gates, context.limits().workgroupSize),
                    .workPerThread = 256});
}

}  // namespace

void addGateBlendKernels(VulkanKernels& kernels) {
  kernels.add<BlendGates>([](const BlendGates& /*op*/, VulkanContext& context) { lower(context, false); });
  kernels.add<BlendGatesGradient>(
      [](const BlendGatesGradient& /*op*/, VulkanContext& context) { lower(context, true); });
}

}  // namespace kiln::gpu
