#include "engine/models/logic_ca/mend/trace.h"

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/circuit/simulator.h"

namespace kiln::logic_ca {
namespace {

/// One layer, or one kernel's part of it.
BitPlanes throughLayer(const Rule& rule, const Wiring::Layer& layer, int kernel, const BitPlanes& inputs) {
  BitPlanes outputs(layer.width, inputs.cells());
  for (int gate = 0; gate < layer.width; ++gate) {
    const int at = kernel * layer.width + gate;
    const auto row = [&](int bit) { return -static_cast<uint64_t>(rule.operations[layer.firstGate + at] >> bit & 1); };
    const uint64_t neither = row(3), onlyB = row(2), onlyA = row(1), both = row(0);
    const auto a = inputs.plane(layer.wires[at].a);
    const auto b = inputs.plane(layer.wires[at].b);
    const auto out = outputs.plane(gate);
    for (size_t i = 0; i < out.size(); ++i)
      out[i] = (a[i] & ((b[i] & both) | (~b[i] & onlyA))) | (~a[i] & ((b[i] & onlyB) | (~b[i] & neither)));
  }
  return outputs;
}

/// For each channel, its neighbourhood at every sample.
std::vector<BitPlanes> neighbourhoods(const Rule& rule, const Cases& cases) {
  const int channels = rule.wiring->channels;
  const int64_t stride = 64 * cases.start.words();
  std::vector<BitPlanes> seen(channels, BitPlanes(neighbourhood, cases.steps * stride));
  Simulator simulator(cases.grid);
  simulator.load(rule.netlist(channels));
  BitPlanes state = cases.start;
  for (int step = 0; step < cases.steps; ++step, simulator.step(state)) {
    for (int at = 0; at < neighbourhood * cases.grid.cells(); ++at) {
      const int from = cases.grid.neighbour(at / neighbourhood, at % neighbourhood);
      for (int channel = 0; from >= 0 && channel < channels; ++channel) {
        if (state.get(channel, from)) seen[channel].set(at % neighbourhood, step * stride + at / neighbourhood);
      }
    }
  }
  return seen;
}

}  // namespace

int64_t Trace::bytesFor(const Wiring& wiring, const Cases& cases) {
  return 8 * cases.steps * cases.start.words() *
         (int64_t{wiring.gateCount()} + wiring.updateInputs() + int64_t{neighbourhood} * wiring.channels);
}

Trace::Trace(const Rule& rule, const Cases& cases) : real_(cases.steps * cases.start.words()) {
  const Wiring& wiring = *rule.wiring;
  const int64_t stride = 64 * cases.start.words();
  for (int64_t sample = 0; sample < cases.steps * stride; ++sample)
    real_[sample / 64] |= uint64_t{sample % stride < cases.grid.cells()} << sample % 64;

  const std::vector<BitPlanes> seen = neighbourhoods(rule, cases);
  BitPlanes& inputs = levels_.emplace_back(wiring.updateInputs(), cases.steps * stride);
  for (int channel = 0; channel < wiring.channels; ++channel) {
    std::ranges::copy(seen[channel].plane(centre), inputs.plane(channel).begin());
    for (int kernel = 0; kernel < wiring.kernels; ++kernel) {
      BitPlanes values = seen[channel];
      for (const Wiring::Layer& layer : wiring.perceive) values = throughLayer(rule, layer, kernel, values);
      for (int output = 0; output < values.planes(); ++output)
        std::ranges::copy(values.plane(output), inputs.plane(wiring.updateInput(channel, kernel, output)).begin());
    }
  }
  retrace(rule);
}

void Trace::retrace(const Rule& rule) {
  levels_.erase(levels_.begin() + 1, levels_.end());
  for (const Wiring::Layer& layer : rule.wiring->update)
    levels_.push_back(throughLayer(rule, layer, 0, levels_.back()));
}

BitPlanes Trace::outputsFlipping(const Rule& rule, const std::vector<Place>& flipped) const {
  const int first = std::ranges::min(flipped, {}, &Place::layer).layer;
  BitPlanes values = levels_[first + 1];
  for (int layer = first; layer < countOf(rule.wiring->update); ++layer) {
    if (layer > first) values = throughLayer(rule, rule.wiring->update[layer], 0, values);
    for (const Place& place : flipped) {
      if (place.layer != layer) continue;
      for (uint64_t& word : values.plane(place.gate)) word = ~word;
    }
  }
  return values;
}

}  // namespace kiln::logic_ca
