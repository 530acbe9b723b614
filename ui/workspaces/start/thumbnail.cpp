#include "ui/workspaces/start/thumbnail.h"

#include <QPainter>

#include <algorithm>

#include "ui/figures/grid_figure.h"

namespace kiln::ui {
namespace {

/// Encoded values are about standard, so ±3 fills a box.
void paintData(QPainter& painter, const QRectF& box, const data::Dataset& dataset) {
  const data::Cases& cases = dataset.train.encoded;
  const auto colourFor = [&](int index) {
    return colourOf(hueAt(dataset.schema.classes.empty() ? 0 : static_cast<size_t>(cases.targets[index])),
                    Colours::current());
  };
  if (dataset.schema.encoding != data::Encoding::Scaled) {
    const double side = box.height() / cases.channels;
    for (int at = 0; at < static_cast<int>(box.width() / side) * cases.channels; ++at) {
      const int index = at / cases.channels * 397 % cases.count();
      const QRectF cell(box.left() + side * int{at / cases.channels}, box.top() + side * (at % cases.channels),
                        side - 1, side - 1);
      painter.fillRect(cell, cases.series(index)[at % cases.channels] > 0 ? colourFor(index) : Colours::current().line);
    }
    return;
  }
  painter.setRenderHint(QPainter::Antialiasing);
  if (cases.longest() == 1) {
    for (int index = 0; index < cases.count(); ++index)
      painter.fillRect(
          QRectF(box.center() + QPointF(cases.series(index).front(), cases.series(index).back()) * box.height() / 5,
                 QSizeF(1.6, 1.6)),
          colourFor(index));
    return;
  }
  const int lines = std::clamp(static_cast<int>(dataset.schema.classes.size()), 1, 3);
  for (int index = 0; index < lines; ++index) {
    QPolygonF line;
    for (int step = 0; step < cases.length(index); ++step) {
      line << QPointF(
          box.left() + box.width() * step / (cases.length(index) - 1),
          box.top() + box.height() / lines * (index + 0.5 - cases.series(index)[int64_t{step} * cases.channels] / 5));
    }
    painter.setPen(QPen(colourFor(index), 1.2));
    painter.drawPolyline(line);
  }
}

}  // namespace

void Thumbnail::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (review_.material.data) paintData(painter, QRectF(rect()).adjusted(2, 4, -2, -4), *review_.material.data);
  if (review_.target.size() == 0) return;
  const int64_t across = review_.target.shape()[2];
  const int room = std::min(width(), height()) - 2;
  const auto side = static_cast<int>(room < across ? room : room / across * across);
  const QRect place(QPoint(width() - side, height() - side) / 2, QSize(side, side));
  painter.fillRect(place.adjusted(-1, -1, 1, 1), Colours::current().line);
  paintCells(painter, place, review_.target);
}

}  // namespace kiln::ui
