#include "gpu/models/logic_ca/rollout_layout.h"

#include <algorithm>
#include <numeric>

#include "engine/base/numbers.h"
#include "gpu/models/logic_ca/bank_order.h"

namespace kiln::gpu {

using logic_ca::Wiring;

int RolloutLayout::widest(int parity) const {
  int most = 0;
  for (const auto* layers : {&perceive, &update}) {
    for (int index = parity; index < countOf(*layers); index += 2) most = std::max(most, (*layers)[index].outputs());
  }
  return most;
}

int RolloutLayout::exchange(int part) const { return updateInputs() + wiring->updateInputs() + part * widest(0); }

int RolloutLayout::zero() const {
  if (!backward) return exchange(1) + widest(1);
  return std::max(exchange() + 2 * std::max(widest(0), widest(1)), received() + wiring->channels * neighbourhood);
}

void RolloutLayout::placeLayers() {
  perceive.clear();
  update.clear();
  int64_t next = 0;
  for (const Wiring::Layer& from : wiring->perceive) {
    Layer layer{static_cast<int>(next), from.width * wiring->kernels,
                perceive.empty() ? neighbourhood : perceive.back().width};
    layer.across = std::clamp(threads / layer.width, 1, chunk);
    while (chunk % layer.across != 0) --layer.across;
    layer.turns = chunk / layer.across;
    next += roundUp(layer.positions(), threads);
    perceive.push_back(layer);
  }
  for (const Wiring::Layer& from : wiring->update) {
    next = roundUp(next, next % threads + from.width > threads ? threads : banks());
    update.push_back({static_cast<int>(next), from.width, from.inputs});
    next += from.width;
  }
}

void RolloutLayout::chooseSizes(int64_t cells, const GpuLimits& limits) {
  // A small grid is bound by latency, so it is spread over as many workgroups as a large GPU runs at once.
  constexpr int64_t concurrentGroups = 128;
  // The backward pass keeps every update gate's two inputs in registers.
  const int spareRegisters = hasFewRegisters ? 36 : 176;
  const int mostLanes = hasFewRegisters ? 2 : 4;
  placeLayers();
  const auto kept = [&](int cellsAtOnce) {
    return backward ? 2 * cellsAtOnce * (rows() - update[0].first / threads) : 0;
  };
  int most = 1;
  while (most < mostLanes && ceilDiv(cells, most) > concurrentGroups && kept(2 * most) <= spareRegisters) most *= 2;

  const int widestKernels = std::ranges::max(perceive, {}, &Layer::width).width;
  // Fewer turns take fewer registers, which lets two workgroups of a large grid's forward pass share a multiprocessor.
  const int turns = hasFewRegisters || (!backward && ceilDiv(cells, most) > busyGroups) ? 2 : 4;
  const auto fitChunk = [&] {
    for (chunk = std::clamp(turns * threads / widestKernels, 1, wiring->channels); chunk >= 1; --chunk) {
      if (wiring->channels % chunk != 0) continue;
      placeLayers();
      if (int64_t{slots()} * lanes * 4 <= limits.sharedBytes) return true;
    }
    return false;
  };
  for (lanes = most; lanes >= 1; lanes /= 2) {
    inSharedMemory = fitChunk();
    if (inSharedMemory) break;
  }
  if (!inSharedMemory) {
    lanes = most;
    chunk = 1;
    placeLayers();
  }

  const int registers = kept(lanes) + (backward ? 4 : 5) * rows();
  if (registers > spareRegisters) return;
  // Workgroups that each fill a multiprocessor run one after another anyway, and so might as well be long.
  const int64_t groups = backward && 2 * registers > spareRegisters ? concurrentGroups : busyGroups;
  constexpr int64_t mostBlocksAtOnce = 4096;
  visits = static_cast<int>(ceilDiv(std::min(ceilDiv(cells, lanes), mostBlocksAtOnce), groups));
}

void RolloutLayout::placeGates() {
  gates.resize(static_cast<size_t>(rows()) * threads);
  wires.resize(gates.size());
  // Returns where each of the layer's gates has gone. Their wires are already in slots.
  const auto place = [&](const Layer& layer, int firstGate, const std::vector<Wire>& own, bool inOrder) {
    std::vector<int> order(own.size());
    std::iota(order.begin(), order.end(), 0);
    if (!inOrder) order = orderGates(own, banks());
    std::vector<int> slotOf(own.size());
    for (int at = 0; at < layer.positions(); ++at) {
      const int gate = order[at % layer.width];
      const int channel = at / layer.width * layer.inputs;
      slotOf[gate] = at % layer.width;
      gates[layer.first + at] = firstGate + gate;
      wires[layer.first + at] = {channel + own[gate].a, channel + own[gate].b};
    }
    return slotOf;
  };

  std::vector<int> slotOf;
  for (int index = 0; index < countOf(perceive); ++index) {
    const Wiring::Layer& from = wiring->perceive[index];
    std::vector<Wire> own = from.wires;
    for (int gate = 0; index > 0 && gate < countOf(own); ++gate) {
      const int kernel = gate / from.width * from.inputs;
      own[gate] = {slotOf[kernel + own[gate].a], slotOf[kernel + own[gate].b]};
    }
    slotOf = place(perceive[index], from.firstGate, own, index == 0);
  }

  const std::vector<int> seen = slotOf;
  slotOf.assign(wiring->updateInputs(), 0);
  for (int channel = 0; channel < wiring->channels; ++channel) {
    slotOf[channel] = channel;
    for (int gate = 0, outputs = wiring->kernelOutputs(); gate < countOf(seen); ++gate)
      slotOf[wiring->updateInput(channel, gate / outputs, gate % outputs)] =
          wiring->updateInput(channel, 0, 0) + seen[gate];
  }
  for (int index = 0; index < countOf(update); ++index) {
    std::vector<Wire> own = wiring->update[index].wires;
    for (Wire& wire : own) wire = {slotOf[wire.a], slotOf[wire.b]};
    slotOf = place(update[index], wiring->update[index].firstGate, own, index + 1 == countOf(update));
  }
}

RolloutLayout::RolloutLayout(const logic_ca::RolloutShape& shape, const GpuLimits& limits, Pass pass)
    : wiring(shape.wiring.get()),
      threads(limits.workgroupSize),
      backward(pass == Pass::Backward),
      hasFewRegisters(limits.registers <= 128) {
  chooseSizes(shape.grid.cells(), limits);
  placeGates();
}

}  // namespace kiln::gpu
