#pragma once

#include "engine/gates/gate_probes.h"
#include "ui/plots/figure.h"

namespace kiln::ui {

/// How many gates have become each operation, as bars. Pass-through gates are counted but would dwarf the others.
class GateUse final : public Figure {
 public:
  explicit GateUse(std::shared_ptr<const GateProbe> gates);

  [[nodiscard]] std::string csv() const override;

 private:
  void paintBody(const Canvas& canvas, const QRectF& body) const override;

  std::shared_ptr<const GateProbe> gates_;
};

}  // namespace kiln::ui
