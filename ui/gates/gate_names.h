#pragma once

#include <QStringList>

#include "engine/gates/gate_graph.h"

namespace kiln::ui {

QString operationName(int operation);

/// Where a gate is.
struct GatePlace {
  GatePlace(const GateGraph& graph, int gate);

  int layer = 0;
  int index = 0;  ///< Within it, across all kernels.
  QString name;
  std::array<QString, 2> inputs;  ///< What its wires read, in words.
  std::vector<int> sources;       ///< The gates among those.
};

}  // namespace kiln::ui
