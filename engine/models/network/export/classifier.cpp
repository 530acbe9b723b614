#include "engine/models/network/export/classifier.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "engine/base/error.h"
#include "engine/models/network/export/circuit.h"
#include "engine/models/network/net.h"

namespace kiln::network {

bool isClassifier(const supervised::Architecture& architecture, const data::Schema& schema) {
  return isCircuit(architecture.settings.as<Settings>()) && schema.isOfPictures() &&
         schema.goal == data::Goal::Classify;
}

Classifier::Classifier(const supervised::Model& model, Device& device, const Effort& effort)
    : schema(model.schema()),
      circuit(circuitOf(model, device, effort)),
      temperature(dynamic_cast<const Net&>(model.net()).stages().back().plan.layer.number) {
  const bool isOneHot = schema.encoding == data::Encoding::OneHot;
  if (isOneHot) ranges.push_back({0, 255});
  for (const double cut : schema.channels[0].cuts) {
    const auto lastBelow = static_cast<int>(std::floor(cut));
    if (isOneHot) ranges.back().high = lastBelow;
    ranges.push_back({lastBelow + 1, 255});
  }
}

int Classifier::countBits() const { return 32 - std::countl_zero(static_cast<uint32_t>(groupSize())); }

std::string Classifier::about() const {
  return fmt::format("{}, {} deep before the counting", circuit.counts(), std::ranges::max(circuit.netlist.depths()));
}

// A netlist has room for more inputs than the picture gives, and the table leaves those out.
std::vector<Signal> Classifier::table() const {
  const Netlist& netlist = circuit.netlist;
  const Signal spare = 2 * (netlist.firstGate() - 1 - circuit.inputCount());
  const auto moved = [&](Signal signal) { return signal / 2 < netlist.firstGate() ? signal : signal - spare; };
  std::vector<Signal> signals;
  for (const Netlist::Gate& gate : netlist.gates) {
    const Signal smaller = moved(std::min(gate.a, gate.b));
    const Signal larger = moved(std::max(gate.a, gate.b));
    signals.push_back(gate.isXor ? larger : smaller);
    signals.push_back(gate.isXor ? smaller : larger);
  }
  std::ranges::transform(netlist.outputs, std::back_inserter(signals), moved);
  return signals;
}

data::Cases exampleCases(const data::Dataset& dataset, const data::Schema& schema, int most) {
  if (dataset.schema.picture != schema.picture || dataset.schema.channels.size() != schema.channels.size())
    throw InputError("", "the model lies in a run that learned from other pictures than it takes; move it out");
  if (dataset.test.count() > 0) return dataset.test.raw.sample(most);
  return (dataset.validation.count() > 0 ? dataset.validation : dataset.train).raw.sample(most);
}

}  // namespace kiln::network
