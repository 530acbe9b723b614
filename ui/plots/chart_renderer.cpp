#include "ui/plots/chart_renderer.h"

#include <QCategoryAxis>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>

#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

/// An axis whose ticks are ours. Changing them is slow, so it remembers what it shows.
struct Axis {
  void show(const Scale& scale, const Colours& colours) {
    axis->setLabelsColor(colours.muted);
    axis->setGridLineColor(colours.line);
    if (scale == shown) return;
    shown = scale;
    for (const QString& label : axis->categoriesLabels()) axis->remove(label);
    // A tick exactly on an end may be rounded off it, and lose its label.
    const double slack = 1e-6 * (scale.high - scale.low);
    axis->setRange(scale.low - slack, scale.high + slack);
    axis->setStartValue(scale.low - 2 * slack);
    QStringList labels;
    for (const Scale::Tick& tick : scale.ticks) {
      QString label = tick.label;
      while (labels.contains(label)) label += QChar(0x200b);  // The axis drops repeats; a zero-width space avoids that.
      labels << label;
      axis->append(label, tick.place);
    }
  }

  QCategoryAxis* axis = new QCategoryAxis;
  Scale shown{.low = 0, .high = 0, .ticks = {}};
};

}  // namespace

struct ChartRenderer::Parts {
  Parts() {
    scene.setItemIndexMethod(QGraphicsScene::NoIndex);
    scene.addItem(chart);
    chart->legend()->hide();
    chart->setBackgroundVisible(false);
    chart->setMargins({});
    chart->layout()->setContentsMargins(0, 0, 0, 0);
    for (const auto& [axis, side] : {std::pair{x.axis, Qt::AlignBottom}, {y.axis, Qt::AlignLeft}}) {
      axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
      axis->setLabelsFont(figureFont(10));
      axis->setTruncateLabels(false);
      axis->setLineVisible(false);
      chart->addAxis(axis, side);
    }
    x.axis->setGridLineVisible(false);
  }

  QGraphicsScene scene;
  QChart* chart = new QChart;  // The scene owns it, and it owns the axes and series.
  Axis x;
  Axis y;
  std::vector<QLineSeries*> series;
};

ChartRenderer::ChartRenderer() = default;
ChartRenderer::~ChartRenderer() = default;

void ChartRenderer::draw(const Canvas& canvas, const QRectF& body, const QRectF& plot, const Scale& x, const Scale& y,
                         const std::vector<Line>& lines) {
  if (!parts_) parts_ = std::make_unique<Parts>();
  QChart& chart = *parts_->chart;
  // Qt Charts hides labels that come near its edge, so it gets more room than it will use.
  const QRectF room = body.adjusted(-60, -30, 60, 30);
  const QRectF own(QPointF(), room.size());
  chart.setGeometry(own);
  chart.setPlotArea(plot.translated(-room.topLeft()));
  parts_->x.show(x, canvas.colours);
  parts_->y.show(y, canvas.colours);
  while (parts_->series.size() < lines.size()) {
    QLineSeries* series = parts_->series.emplace_back(new QLineSeries);
    chart.addSeries(series);
    series->attachAxis(parts_->x.axis);
    series->attachAxis(parts_->y.axis);
  }
  for (size_t i = 0; i < parts_->series.size(); ++i) {
    if (i < lines.size()) parts_->series[i]->setPen(lines[i].pen);
    parts_->series[i]->replace(i < lines.size() ? lines[i].points
                                                : QList<QPointF>());  // Appending takes a thousand times as long.
  }
  chart.layout()->invalidate();
  chart.layout()->activate();
  parts_->scene.render(&canvas.painter, room, own);
}

}  // namespace kiln::ui
