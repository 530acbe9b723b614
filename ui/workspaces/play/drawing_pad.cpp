#include "ui/workspaces/play/drawing_pad.h"

#include <QKeyEvent>
#include <QPainter>

#include "ui/plots/colours.h"

namespace kiln::ui {

DrawingPad::DrawingPad() {
  setObjectName("drawingPad");
  setAccessibleName(tr("Drawing pad"));
  setToolTip(tr("Draw with the pointer; or move the pen with the arrows, and lower it with Space. Delete clears."));
  setFocusPolicy(Qt::StrongFocus);
  setCursor(Qt::CrossCursor);
  setMinimumSize(64, 64);
}

void DrawingPad::setSchema(const data::Schema& schema) {
  pen_ = data::Pen(schema);
  update();
  const QSize size(schema.picture.width, schema.picture.height);
  if (size == size_) return;
  size_ = size;
  place_ = QRectF({}, size).center();
  clear();
}

void DrawingPad::clear() {
  strokes_.clear();
  isDown_ = false;
  update();
  Q_EMIT changed();
}

QRectF DrawingPad::sheet() const {
  QRectF place({}, QSizeF(size_).scaled(size() - QSize(4, 4), Qt::KeepAspectRatio));
  place.moveCenter(QRectF(rect()).center());
  return place;
}

QPointF DrawingPad::pixelAt(QPointF position) const {
  return (position - sheet().topLeft()) * size_.width() / sheet().width();
}

// Space is otherwise a shortcut of the window.
bool DrawingPad::event(QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride || dynamic_cast<QKeyEvent*>(event)->key() != Qt::Key_Space)
    return QWidget::event(event);
  event->accept();
  return true;
}

void DrawingPad::paintEvent(QPaintEvent* /*event*/) {
  const Colours colours = Colours::current();
  const auto grey = [](int level) { return QColor(level, level, level); };
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(hasFocus() ? colours.accent : colours.line, 2));
  painter.setBrush(grey(pen_.ground));
  painter.drawRoundedRect(sheet(), 4, 4);
  if (strokes_.empty()) {
    painter.setPen(grey((pen_.ground + 2 * pen_.ink) / 3));
    painter.drawText(sheet(), Qt::AlignCenter, tr("Draw here"));
  }
  painter.setClipRect(sheet());
  painter.translate(sheet().topLeft());
  painter.scale(sheet().width() / size_.width(), sheet().height() / size_.height());
  painter.setPen(QPen(grey(pen_.ink), 2 * pen_.radius, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  for (const data::Stroke& stroke : strokes_) {
    QPolygonF line;
    for (const data::Point& point : stroke) line << QPointF(point.x, point.y);
    painter.drawPoint(line.front());
    painter.drawPolyline(line);
  }
  if (!showsPen_ || !hasFocus()) return;
  painter.setPen(QPen(colours.warning, pen_.radius / 4));
  painter.setBrush(Qt::NoBrush);
  painter.drawEllipse(place_, pen_.radius, pen_.radius);
}

void DrawingPad::lowerPen() {
  isDown_ = true;
  strokes_.emplace_back();
  movePen(place_);
}

void DrawingPad::movePen(QPointF pixel) {
  place_ = {std::clamp<double>(pixel.x(), 0, size_.width()), std::clamp<double>(pixel.y(), 0, size_.height())};
  update();
  if (!isDown_) return;
  strokes_.back().push_back({place_.x(), place_.y()});
  Q_EMIT changed();
}

void DrawingPad::mousePressEvent(QMouseEvent* event) {
  showsPen_ = false;
  place_ = pixelAt(event->position());
  if (event->button() == Qt::RightButton)
    clear();
  else
    lowerPen();
}

void DrawingPad::mouseMoveEvent(QMouseEvent* event) { movePen(pixelAt(event->position())); }

void DrawingPad::mouseReleaseEvent(QMouseEvent* /*event*/) { isDown_ = false; }

void DrawingPad::keyPressEvent(QKeyEvent* event) {
  showsPen_ = true;
  switch (event->key()) {
    case Qt::Key_Left: movePen(place_ + QPointF(-1, 0)); break;
    case Qt::Key_Right: movePen(place_ + QPointF(1, 0)); break;
    case Qt::Key_Up: movePen(place_ + QPointF(0, -1)); break;
    case Qt::Key_Down: movePen(place_ + QPointF(0, 1)); break;
    case Qt::Key_Delete: clear(); break;
    case Qt::Key_Space:
      isDown_ = !isDown_;
      if (isDown_) lowerPen();
      break;
    default: QWidget::keyPressEvent(event);
  }
}

}  // namespace kiln::ui
