#include "ui/gates/gate_names.h"

#include <QObject>

namespace kiln::ui {

QString operationName(int operation) {
  static const QStringList names{"FALSE", "AND",  "A∧¬B", "A",    "¬A∧B", "B",    "XOR",  "OR",
                                 "NOR",   "XNOR", "¬B",   "A∨¬B", "¬A",   "¬A∨B", "NAND", "TRUE"};
  return names.at(operation);
}

GatePlace::GatePlace(const GateGraph& graph, int gate) {
  while (gate >= graph.layers.at(layer).firstGate + graph.layers[layer].gates) ++layer;
  const GateGraph::Layer& own = graph.layers[layer];
  index = gate - own.firstGate;
  const QString layerName = QString::fromStdString(own.name);
  const int width = own.gates / std::max(own.kernels, 1);
  name = own.kernels > 0 ? QObject::tr("%1, kernel %2, gate %3").arg(layerName).arg(index / width).arg(index % width)
                         : QObject::tr("%1, gate %2").arg(layerName).arg(index);
  const std::array<GateGraph::Source, 2> read = graph.sourcesOf(layer, index);
  for (size_t wire = 0; wire < read.size(); ++wire) {
    inputs.at(wire) = QString::fromStdString(read.at(wire).name);
    if (const std::optional<int> source = read.at(wire).gate) sources.push_back(*source);
  }
}

}  // namespace kiln::ui
