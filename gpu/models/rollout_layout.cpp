#include "gpu/models/rollout_layout.h"

#include <algorithm>

#include "engine/base/numbers.h"

namespace kiln::gpu {

using logic_ca::Wiring;

int RolloutLayout::widestKernels() const {
  return wiring->kernels * std::ranges::max(wiring->perceive, {}, &Wiring::Layer::width).width;
}

int RolloutLayout::widest() const {
  return std::max(chunk * widestKernels(), std::ranges::max_element(wiring->update, {}, &Wiring::Layer::width)->width);
}

void RolloutLayout::chooseSizes(int64_t cells, const GpuLimits& limits) {
  // A small grid is bound by latency, so it is spread over as many workgroups as a large GPU runs at once.
  constexpr int64_t concurrentGroups = 128;
  // The backward pass keeps every update gate's two inputs in registers.
  constexpr int64_t spareRegisters = 176;
  int64_t kept = 0;
  for (const Wiring::Layer& layer : wiring->update) kept += 2 * ceilDiv(layer.width, threads);
  int most = 1;
  while (most < 4 && ceilDiv(cells, most) > concurrentGroups && 2 * kept * most <= spareRegisters) most *= 2;

  for (lanes = most; lanes >= 1; lanes /= 2) {
    for (chunk = std::clamp(4 * threads / widestKernels(), 1, wiring->channels); chunk >= 1; --chunk) {
      inSharedMemory = wiring->channels % chunk == 0 && int64_t{slots()} * lanes * 4 <= limits.sharedBytes;
      if (inSharedMemory) return;
    }
  }
  lanes = most;
  chunk = 1;
}

RolloutLayout::RolloutLayout(const logic_ca::RolloutShape& shape, const GpuLimits& limits)
    : wiring(shape.wiring.get()), threads(limits.workgroupSize) {
  chooseSizes(shape.grid.cells(), limits);
  const int kernels = wiring->kernels;
  for (const Wiring::Layer& from : wiring->perceive) {
    const bool first = perceive.empty();
    Layer layer{true,
                chunk * from.width * kernels,
                first ? chunk * neighbourhood : perceive.back().width,
                from.firstGate,
                from.width,
                sums,
                {}};
    for (int position = 0; position < layer.width; ++position) {
      const int channel = position / (from.width * kernels);
      const auto source = [&](int input) {
        return first ? channel * neighbourhood + input : (channel * from.inputs + input) * kernels + position % kernels;
      };
      const Wire wire = from.wires[layer.gateAt(position, kernels) - from.firstGate];
      layer.wires.push_back({source(wire.a), source(wire.b)});
    }
    sums += layer.width;
    perceive.push_back(std::move(layer));
  }
  for (const Wiring::Layer& from : wiring->update) {
    update.push_back({false, from.width, from.inputs, from.firstGate, 0, sums, from.wires});
    sums += from.width;
  }
}

}  // namespace kiln::gpu
