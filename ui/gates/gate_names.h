#pragma once

#include <QStringList>

#include "engine/models/logic_ca/model/wiring.h"

namespace kiln::ui {

QString operationName(int operation);

/// The perception layers and then the update layers, with their short names: P1, P2, ..., U1, ...
struct NamedLayer {
  QString name;
  const logic_ca::Wiring::Layer* layer;
  bool perceives;

  [[nodiscard]] int gates() const { return static_cast<int>(layer->wires.size()); }
};

std::vector<NamedLayer> namedLayers(const logic_ca::Wiring& wiring);

/// Where a gate is.
struct GatePlace {
  GatePlace(const logic_ca::Wiring& wiring, int gate);

  int layer = 0;  ///< Among `namedLayers`.
  int index = 0;  ///< Within it, across all kernels.
  QString name;
  std::array<QString, 2> inputs;  ///< What its wires read, in words.
  std::vector<int> sources;       ///< The gates among those.
};

}  // namespace kiln::ui
