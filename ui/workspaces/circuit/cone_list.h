#pragma once

#include <QListWidget>

#include "engine/export/circuit.h"

namespace kiln::ui {

/// An overview of a circuit that is too large to read at once: its outputs, with the gates behind each.
class ConeList final : public QListWidget {
  Q_OBJECT

 public:
  struct Cone {
    int output;
    size_t gates;
  };

  /// None for a circuit that is small enough. Outputs that are plain wires are left out.
  static std::vector<Cone> conesOf(const Circuit& circuit);

  ConeList();

  /// The choice stays if it can, and is otherwise the largest cone that is easy to read.
  void list(const Circuit* circuit, const std::vector<Cone>& cones);
  /// Nothing for the whole circuit.
  [[nodiscard]] std::optional<int> chosen() const;
};

}  // namespace kiln::ui
