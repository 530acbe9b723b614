#include "engine/models/linoss/oscillator.h"

#include <cmath>

#include "engine/base/numbers.h"
#include "gpu/kernels/sum_slabs.glsl.h"
#include "gpu/models/linoss/oscillator.glsl.h"
#include "gpu/models/linoss/oscillator_gradient.glsl.h"
#include "gpu/vulkan_backend.h"

namespace kiln::gpu {
namespace {

/// A thread reads so many steps before it needs the first, which hides the wait for memory.
constexpr int64_t burst = 16;

/// Chunks as long as they are many make the longest chain of dependent steps shortest.
struct Chunks {
  explicit Chunks(const Shape& shape)
      : steps(shape[0]),
        lanes(shape[1]),
        length(roundUp(steps <= 10 * burst ? steps : std::lround(std::sqrt(steps)), burst)),
        count(ceilDiv(steps, length)) {}

  [[nodiscard]] Dispatch launch(const VulkanContext& context, const std::string& source,
                                std::vector<Dispatch::Binding> bindings, int64_t threads) const {
    return {.source =
                defines({{"STEPS", steps}, {"LANES", lanes}, {"CHUNK", length}, {"CHUNKS", count}, {"BURST", burst}}) +
                source,
            .bindings = std::move(bindings),
            .groups = ceilDiv(threads, context.limits().workgroupSize),
            .workPerThread = static_cast<double>(16 * length)};
  }

  int64_t steps, lanes, length, count;
};

void lowerOscillate(const linoss::Oscillate& op, VulkanContext& context) {
  const Chunks chunks(context.outputType().shape);
  const auto pass = [&](int number, std::vector<Dispatch::Binding> bindings) {
    bindings.insert(bindings.end(),
                    {reads("retention", "float", context.input(0)), reads("stiffness", "float", context.input(1)),
                     reads("force", "float", context.input(2))});
    context.dispatch(chunks.launch(context, defines({{"PASS", number}, {"BACKWARD", op.backward()}}) + oscillatorGlsl,
                                   std::move(bindings), chunks.lanes * (number == 1 ? 1 : chunks.count)));
  };
  std::vector last{writes("positions", "float", context.output())};
  if (chunks.count > 1) {
    const Buffer& ends = context.scratch(8 * chunks.count * chunks.lanes);
    const Buffer& starts = context.scratch(8 * chunks.count * chunks.lanes);
    pass(0, {writes("ends", "vec2", ends)});
    pass(1, {reads("ends", "vec2", ends), writes("starts", "vec2", starts)});
    last.push_back(reads("starts", "vec2", starts));
  }
  pass(2, std::move(last));
}

void lowerOscillatorGradient(const linoss::OscillateGradient& /*op*/, VulkanContext& context) {
  const Chunks chunks(context.inputType(0).shape);
  const Buffer& partials = chunks.count == 1 ? context.output() : context.scratch(8 * chunks.count * chunks.lanes);
  context.dispatch(chunks.launch(context, oscillatorGradientGlsl,
                                 {reads("positions", "float", context.input(0)),
                                  reads("atForce", "float", context.input(1)), writes("partials", "float", partials)},
                                 chunks.count * chunks.lanes));
  if (chunks.count == 1) return;
  context.dispatch(chunks.launch(context, defines({{"SIZE", 2 * chunks.lanes}, {"SLABS", chunks.count}}) + sumSlabsGlsl,
                                 {reads("partials", "float", partials), writes("result", "float", context.output())},
                                 2 * chunks.lanes));
}

}  // namespace

void addOscillatorKernels(VulkanKernels& kernels) {
  kernels.add<linoss::Oscillate>(lowerOscillate);
  kernels.add<linoss::OscillateGradient>(lowerOscillatorGradient);
}

}  // namespace kiln::gpu
