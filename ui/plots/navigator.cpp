#include "ui/plots/navigator.h"

namespace kiln::ui {
namespace {

/// Past this, numbers no longer tell the ends apart.
bool isUsable(Range range) {
  const double size = std::max(std::abs(range.low), std::abs(range.high));
  return size < 1e30 && size > 1e-30 && range.high - range.low > 1e-10 * size;
}

}  // namespace

std::optional<QRectF> Navigator::band() const {
  if (!drag_ || drag_->pans || (drag_->to - drag_->from).manhattanLength() < 8) return std::nullopt;
  const QRectF& plot = drag_->axes.plot;
  QRectF box = QRectF(drag_->from, drag_->to).normalized();
  // A thin box means all of the other direction.
  if (box.height() < 6) box = {box.left(), plot.top(), box.width(), plot.height()};
  if (box.width() < 6) box = {plot.left(), box.top(), plot.width(), box.height()};
  return box & plot;
}

bool Navigator::show(const PlotFrame& axes, QPointF low, QPointF high) {
  const Range x = axes.x.part(low.x(), high.x());
  const Range y = axes.y.part(low.y(), high.y());
  if (!isUsable(x) || !isUsable(y)) return false;
  if (low.x() != 0 || high.x() != 1) framing_.x = x;
  if (low.y() != 0 || high.y() != 1) framing_.y = y;
  return true;
}

void Navigator::press(const PlotFrame& axes, const QMouseEvent& event) {
  drag_.reset();
  if (event.button() == Qt::RightButton || !axes.plot.contains(event.position())) return;
  const bool pans = event.button() == Qt::MiddleButton || event.modifiers().testFlag(Qt::ShiftModifier);
  drag_ = {axes, event.position(), event.position(), pans};
}

bool Navigator::move(QPointF at) {
  if (!drag_) return false;
  drag_->to = at;
  const QPointF shift = drag_->axes.sharesAt(drag_->from) - drag_->axes.sharesAt(at);
  return drag_->pans && show(drag_->axes, shift, shift + QPointF(1, 1));
}

bool Navigator::release() {
  const std::optional<QRectF> box = band();
  const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
  return box && drag && show(drag->axes, drag->axes.sharesAt(box->bottomLeft()), drag->axes.sharesAt(box->topRight()));
}

bool Navigator::zoom(const PlotFrame& axes, QPointF at, double factor) {
  const QPointF fixed = axes.sharesAt(at);
  QPointF low = fixed - fixed / factor;
  QPointF high = fixed + (QPointF(1, 1) - fixed) / factor;
  if (fixed.x() < 0) {
    low.setX(0);
    high.setX(1);
  }
  if (fixed.y() < 0) {
    low.setY(0);
    high.setY(1);
  }
  return show(axes, low, high);
}

bool Navigator::key(const PlotFrame& axes, int key) {
  if (key == Qt::Key_0) return reset();
  if (key == Qt::Key_Plus || key == Qt::Key_Minus)
    return zoom(axes, axes.plot.center(), key == Qt::Key_Plus ? 1.5 : 1 / 1.5);
  const QPointF shift = 0.1 * QPointF(int{key == Qt::Key_Right} - int{key == Qt::Key_Left},
                                      int{key == Qt::Key_Up} - int{key == Qt::Key_Down});
  return !shift.isNull() && show(axes, shift, shift + QPointF(1, 1));
}

bool Navigator::reset() {
  const bool wasZoomed = isZoomed();
  framing_.x.reset();
  framing_.y.reset();
  return wasZoomed;
}

}  // namespace kiln::ui
