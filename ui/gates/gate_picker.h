#pragma once

#include "ui/gates/gate_map.h"
#include "ui/plots/figure_view.h"

class QComboBox;

namespace kiln::ui {

/// The gate map, on which a gate can be chosen with the mouse or the arrow keys.
class GatePicker final : public FigureView {
  Q_OBJECT

 public:
  GatePicker();

  /// Any may be null. Changes are counted from the first gates that were seen.
  void showProbes(std::shared_ptr<const GateProbe> gates, std::shared_ptr<const GradientProbe> gradients,
                  const GateProbe* first);
  [[nodiscard]] std::optional<int> selected() const { return selected_; }
  [[nodiscard]] const GateMap* map() const { return static_cast<const GateMap*>(figure().get()); }

 Q_SIGNALS:
  void picked();

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void pick(int gate);
  void refresh();

  QComboBox* mode_;
  std::shared_ptr<const GateProbe> gates_;
  std::shared_ptr<const GradientProbe> gradients_;
  std::optional<int> selected_;
  bool isPicked_ = false;  // Until then, the most changed gate is selected.
};

}  // namespace kiln::ui
