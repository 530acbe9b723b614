#pragma once

#include <array>
#include <memory>
#include <vector>

#include "engine/export/circuit.h"

namespace kiln::ui {

/// A circuit in columns, with wires only from one column to the next. A gate is one unit high.
struct SchematicLayout {
  struct Item {
    enum class Kind : uint8_t { Input, Gate, Wire, Output };
    Kind kind;
    Signal signal;                    ///< What it carries.
    std::array<int, 2> from{-1, -1};  ///< Items of the column before.
    int output = 0;
    int repeats = 1;  ///< How often a network's output counts for its group.
    double y = 0;
  };

  /// With an output, only its cone, in which each input stands just before the gate that reads it.
  explicit SchematicLayout(std::shared_ptr<const Circuit> shown, std::optional<int> output = std::nullopt);

  std::shared_ptr<const Circuit> circuit;
  std::optional<int> cone;
  size_t gateCount = 0;
  std::vector<std::vector<Item>> columns;
  double height = 1;
};

}  // namespace kiln::ui
