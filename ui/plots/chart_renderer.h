#pragma once

#include <QPen>

#include "ui/plots/figure.h"
#include "ui/plots/scale.h"

namespace kiln::ui {

/// The only user of Qt Charts. It keeps one chart between frames, because making one is slow.
class ChartRenderer {
 public:
  struct Line {
    QList<QPointF> points;  ///< In plotting units.
    QPen pen;
  };

  ChartRenderer();
  ~ChartRenderer();

  /// Draws the axes, with their labels outside `plot`, and the lines.
  void draw(const Canvas& canvas, const QRectF& body, const QRectF& plot, const Scale& x, const Scale& y,
            const std::vector<Line>& lines);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace kiln::ui
