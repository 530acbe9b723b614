#include "ui/gates/gate_names.h"

#include <QObject>

namespace kiln::ui {

QString operationName(int operation) {
  static const QStringList names{"FALSE", "AND",  "A∧¬B", "A",    "¬A∧B", "B",    "XOR",  "OR",
                                 "NOR",   "XNOR", "¬B",   "A∨¬B", "¬A",   "¬A∨B", "NAND", "TRUE"};
  return names.at(operation);
}

std::vector<NamedLayer> namedLayers(const logic_ca::Wiring& wiring) {
  std::vector<NamedLayer> layers;
  for (const auto& layer : wiring.perceive) layers.push_back({QString("P%1").arg(layers.size() + 1), &layer, true});
  for (const auto& layer : wiring.update)
    layers.push_back(
        {QString("%1%2").arg(wiring.perceive.empty() ? "L" : "U").arg(layers.size() + 1 - wiring.perceive.size()),
         &layer, false});
  return layers;
}

GatePlace::GatePlace(const logic_ca::Wiring& wiring, int gate) {
  const std::vector<NamedLayer> layers = namedLayers(wiring);
  while (gate >= layers.at(layer).layer->firstGate + layers[layer].gates()) ++layer;
  const NamedLayer& own = layers[layer];
  index = gate - own.layer->firstGate;
  const int kernel = index / own.layer->width;
  name = own.perceives ? QObject::tr("%1, kernel %2, gate %3").arg(own.name).arg(kernel).arg(index % own.layer->width)
                       : QObject::tr("%1, gate %2").arg(own.name).arg(index);

  const auto describe = [&](int input) {
    static const QStringList directions{"up left", "up",        "up right", "left",      "the cell itself",
                                        "right",   "down left", "down",     "down right"};
    if (layer == 0 && own.perceives) return directions.at(input);
    // In a network, other kinds of layer may lie between two of gates.
    if (layer == 0 || (wiring.perceive.empty() && own.layer->inputs != layers[layer - 1].gates()))
      return QObject::tr("input %1").arg(input);
    const NamedLayer& before = layers[layer - 1];
    if (own.perceives || !before.perceives) {
      sources.push_back(before.layer->firstGate + kernel * before.layer->width + input);
      return QObject::tr("%1, gate %2").arg(before.name).arg(input);
    }
    if (input < wiring.channels) return QObject::tr("own channel %1").arg(input);
    const int seen = input - wiring.channels;
    sources.push_back(before.layer->firstGate + seen % wiring.kernels * before.layer->width +
                      seen / wiring.kernels % before.layer->width);
    return QObject::tr("kernel %1 on channel %2")
        .arg(seen % wiring.kernels)
        .arg(seen / wiring.kernels / before.layer->width);
  };
  inputs = {describe(own.layer->wires[index].a), describe(own.layer->wires[index].b)};
}

}  // namespace kiln::ui
