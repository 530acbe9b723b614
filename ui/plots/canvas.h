#pragma once

#include <QObject>
#include <QPainter>

#include "ui/plots/colours.h"
#include "ui/plots/scale.h"

namespace kiln::ui {

/// A plot's place, and what its two directions stand for.
struct PlotFrame {
  /// The room that labels and a title take below a plot.
  static constexpr double below = 31;

  QRectF plot;
  Scale x;
  Scale y;

  [[nodiscard]] QPointF toPixels(double atX, double atY) const;
  /// From 0 to 1, rightward and upward.
  [[nodiscard]] QPointF sharesAt(QPointF pixel) const;
  [[nodiscard]] bool hasRoom() const { return plot.width() >= 10 && plot.height() >= 10; }
  /// The room that the labels of y and a title take beside the plot.
  [[nodiscard]] double beside(const QString& yTitle) const { return y.widestLabel() + (yTitle.isEmpty() ? 6 : 22); }
};

/// Where and how a figure is drawn: a widget, a picture, an SVG file or a PDF page. Any thread may draw.
struct Canvas {
  QPainter& painter;
  Colours colours;
  bool isVector = false;

  void text(const QRectF& box, int alignment, const QString& words, const QColor& colour, int pixels = 11,
            bool bold = false) const;
  /// Along the bottom and the left of `body`, centred on `plot`.
  void axisTitles(const QRectF& body, const QRectF& plot, const QString& x, const QString& y) const;
  /// Grid lines, labels and titles.
  void axes(const PlotFrame& axes, const QString& xTitle, const QString& yTitle) const;
  /// As far as it lies in a box.
  void line(const QPolygonF& points, const QRectF& box, const QPen& pen) const;
  /// With sharp pixels.
  void image(const QRectF& place, const QImage& pixels) const;
  /// A number on a small plate.
  void flag(const QRectF& box, const QString& number, const QColor& colour) const;
};

/// SVG export does not clip, so lines are cut beforehand.
std::optional<QLineF> clipped(const QLineF& line, const QRectF& box);

}  // namespace kiln::ui
