#include "ui/workspaces/circuit/schematic_view.h"

#include <QMouseEvent>

#include <algorithm>
#include <cmath>

namespace kiln::ui {

SchematicView::SchematicView() : FigureView("schematic", tr("Circuit"), {}) {}

void SchematicView::showCircuit(std::shared_ptr<const SchematicLayout> layout, std::vector<uint64_t> values) {
  if (layout == layout_ && values == values_) return;
  layout_ = std::move(layout);
  values_ = std::move(values);
  refresh();
}

void SchematicView::refresh() { setFigure(layout_ ? std::make_shared<Schematic>(layout_, view_, values_) : nullptr); }

void SchematicView::fit() {
  view_ = {};
  refresh();
}

void SchematicView::moveSheetTo(QPointF topLeft) {
  const QPointF middle = body().center() - topLeft;
  view_.middle = {middle.x() / sheet().width(), middle.y() / sheet().height()};
  refresh();
}

/// What is under the pointer stays there.
void SchematicView::zoom(double factor, QPointF at) {
  if (!layout_ || (factor > 1 && sheet().height() > 80 * layout_->height)) return;
  const QRectF before = sheet();
  view_.zoom = std::max(1.0, view_.zoom * factor);
  refresh();
  const QPointF offset = at - before.topLeft();
  moveSheetTo(at -
              QPointF(offset.x() * sheet().width() / before.width(), offset.y() * sheet().height() / before.height()));
}

void SchematicView::mousePressEvent(QMouseEvent* event) { last_ = event->position(); }

void SchematicView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF moved = event->position() - std::exchange(last_, event->position());
  if (layout_) moveSheetTo(sheet().topLeft() + moved);
}

void SchematicView::wheelEvent(QWheelEvent* event) {
  zoom(std::exp2(event->angleDelta().y() / 360.0), event->position());
}

void SchematicView::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const QPointF move(int{key == Qt::Key_Left} - int{key == Qt::Key_Right},
                     int{key == Qt::Key_Up} - int{key == Qt::Key_Down});
  if (layout_ && !move.isNull())
    moveSheetTo(sheet().topLeft() + 60 * move);
  else if (key == Qt::Key_Plus || key == Qt::Key_Minus)
    zoom(key == Qt::Key_Plus ? 1.5 : 1 / 1.5, body().center());
  else
    FigureView::keyPressEvent(event);
}

}  // namespace kiln::ui
