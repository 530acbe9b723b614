#pragma once

#include "ui/figures/schematic.h"
#include "ui/plots/figure_view.h"

namespace kiln::ui {

/// Dragging and the arrow keys pan; the wheel, + and − zoom.
class SchematicView final : public FigureView {
  Q_OBJECT

 public:
  SchematicView();
  /// The layout may be null.
  void showCircuit(std::shared_ptr<const SchematicLayout> layout, std::vector<uint64_t> values);
  void fit();
  void zoom(double factor, QPointF at);

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  [[nodiscard]] QRectF sheet() const { return static_cast<const Schematic&>(*figure()).sheetIn(body()); }
  void moveSheetTo(QPointF topLeft);
  void refresh();

  std::shared_ptr<const SchematicLayout> layout_;
  std::vector<uint64_t> values_;
  Schematic::View view_;
  QPointF last_;
};

}  // namespace kiln::ui
