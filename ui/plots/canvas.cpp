#include "ui/plots/canvas.h"

#include <QPainterPath>

#include "ui/plots/text.h"

namespace kiln::ui {

QPointF PlotFrame::toPixels(double atX, double atY) const {
  return {plot.left() + x.share(atX) * plot.width(), plot.bottom() - y.share(atY) * plot.height()};
}

QPointF PlotFrame::sharesAt(QPointF pixel) const {
  return {(pixel.x() - plot.left()) / plot.width(), (plot.bottom() - pixel.y()) / plot.height()};
}

void Canvas::text(const QRectF& box, int alignment, const QString& words, const QColor& colour, int pixels,
                  bool bold) const {
  painter.setFont(figureFont(pixels, bold));
  painter.setPen(colour);
  painter.drawText(box, alignment | Qt::TextDontClip,
                   QFontMetricsF(figureFont(pixels, bold)).elidedText(words, Qt::ElideRight, box.width() + 1));
}

void Canvas::axisTitles(const QRectF& body, const QRectF& plot, const QString& x, const QString& y) const {
  const double across = 2 * std::min(plot.center().x() - body.left(), body.right() - plot.center().x());
  text({plot.center().x() - across / 2, body.bottom() - 14, across, 14}, Qt::AlignCenter, x, colours.muted);
  const double along = plot.height() + 24;
  const bool fits = QFontMetricsF(figureFont(11)).horizontalAdvance(y) <= along;
  painter.save();
  painter.translate(body.left(), plot.center().y());
  painter.rotate(-90);
  text({-along / 2, 0, along, 14}, Qt::AlignCenter, y, colours.muted, fits ? 11 : 9);
  painter.restore();
}

void Canvas::axes(const PlotFrame& axes, const QString& xTitle, const QString& yTitle) const {
  const QRectF& plot = axes.plot;
  double lastY = HUGE_VAL;
  for (const Scale::Tick& tick : axes.y.ticks) {
    const double y = plot.bottom() - axes.y.shareOfPlace(tick.place) * plot.height();
    painter.fillRect(QRectF(plot.left(), std::floor(y), plot.width(), isVector ? 0.6 : 1), colours.line);
    if (lastY - y < 11) continue;
    text({plot.left() - 204, y - 7, 200, 14}, Qt::AlignRight | Qt::AlignVCenter, tick.label, colours.muted, 10);
    lastY = y;
  }
  double freeFrom = -HUGE_VAL;
  for (const Scale::Tick& tick : axes.x.ticks) {
    const double width = QFontMetricsF(figureFont(10)).horizontalAdvance(tick.label);
    const double x = plot.left() + axes.x.shareOfPlace(tick.place) * plot.width();
    const double left = std::min(x - width / 2, plot.right() + 12 - width);
    painter.fillRect(QRectF(std::floor(x), plot.bottom(), isVector ? 0.6 : 1, 3), colours.muted);
    if (left < freeFrom) continue;
    text({left, plot.bottom() + 3, width, 13}, Qt::AlignCenter, tick.label, colours.muted, 10);
    freeFrom = left + width + 4;
  }
  axisTitles(plot.adjusted(-axes.beside(yTitle), 0, 16, PlotFrame::below), plot, xTitle, yTitle);
}

void Canvas::line(const QPolygonF& points, const QRectF& box, const QPen& pen) const {
  QList<QLineF> pieces;
  for (qsizetype i = 1; i < points.size(); ++i) {
    if (const auto piece = clipped({points[i - 1], points[i]}, box.adjusted(-0.01, -0.01, 0.01, 0.01)))
      pieces << *piece;
  }
  painter.setPen(pen);
  if (!isVector) {
    painter.drawLines(pieces);  // Many times as fast as one path.
    return;
  }
  QPainterPath path;
  for (const QLineF& piece : pieces) {
    if (path.isEmpty() || path.currentPosition() != piece.p1()) path.moveTo(piece.p1());
    path.lineTo(piece.p2());
  }
  painter.strokePath(path, pen);
}

// Viewers of an SVG or PDF would blur single pixels.
void Canvas::image(const QRectF& place, const QImage& pixels) const {
  const auto enlarged = [](int side) { return side * std::max(1, 768 / side); };
  painter.drawImage(place, isVector ? pixels.scaled(enlarged(pixels.width()), enlarged(pixels.height())) : pixels);
}

void Canvas::flag(const QRectF& box, const QString& number, const QColor& colour) const {
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawRoundedRect(box, 3, 3);
  painter.setBrush(Qt::NoBrush);
  text(box, Qt::AlignCenter, number, colours.panel, 9, true);
}

std::optional<QLineF> clipped(const QLineF& line, const QRectF& box) {
  double from = 0;
  double to = 1;
  for (const auto& [toward, room] : {std::pair{-line.dx(), line.x1() - box.left()},
                                     {line.dx(), box.right() - line.x1()},
                                     {-line.dy(), line.y1() - box.top()},
                                     {line.dy(), box.bottom() - line.y1()}}) {
    if (toward == 0 && room < 0) return std::nullopt;
    if (toward < 0) from = std::max(from, room / toward);
    if (toward > 0) to = std::min(to, room / toward);
  }
  return from < to ? std::optional(QLineF(line.pointAt(from), line.pointAt(to))) : std::nullopt;
}

}  // namespace kiln::ui
