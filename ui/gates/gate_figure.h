#pragma once

#include "engine/gates/gate_probes.h"
#include "ui/gates/gate_names.h"
#include "ui/plots/figure.h"

namespace kiln::ui {

/// One gate: its wires, its truth table, and the logit and probability of each operation.
class GateFigure final : public Figure {
 public:
  GateFigure(std::shared_ptr<const GateProbe> gates, int gate, std::shared_ptr<const GradientProbe> gradients);

  [[nodiscard]] std::string csv() const override;

 private:
  void paintBody(const Canvas& canvas, const QRectF& body) const override;
  void paintTruthTable(const Canvas& canvas, const QRectF& box) const;
  void paintOperations(const Canvas& canvas, const QRectF& box) const;
  [[nodiscard]] double gradientOf(int operation) const;

  std::shared_ptr<const GateProbe> gates_;
  std::shared_ptr<const GradientProbe> gradients_;
  int gate_;
  std::array<double, gateOperations> probabilities_;
};

}  // namespace kiln::ui
