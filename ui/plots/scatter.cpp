#include "ui/plots/scatter.h"

#include <QPainter>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "engine/base/text.h"
#include "ui/plots/chart_renderer.h"
#include "ui/plots/text.h"

namespace kiln::ui {

Scatter::Scatter(Data data) : Figure(data.title), data_(std::move(data)), least_(HUGE_VAL, HUGE_VAL), most_(-least_) {
  for (const Series& series : data_.series) {
    for (size_t i = 0; i < series.y.size(); ++i) {
      if (!std::isfinite(series.x[i] + series.y[i]) || (data_.logY && series.y[i] <= 0)) continue;
      least_ = {std::min(least_.x(), series.x[i]), std::min(least_.y(), series.y[i])};
      most_ = {std::max(most_.x(), series.x[i]), std::max(most_.y(), series.y[i])};
    }
  }
  if (least_.x() > most_.x()) least_ = most_ = {1, 1};
  if (data_.guide == Guide::UnitCircle) least_ = -(most_ = {1, 1});
  if (data_.guide != Guide::Diagonal) return;
  least_ = QPointF(1, 1) * std::min(least_.x(), least_.y());
  most_ = QPointF(1, 1) * std::max(most_.x(), most_.y());
}

std::vector<Figure::Key> Scatter::legend(const Colours& colours) const {
  std::vector<Key> keys;
  if (data_.series.size() < 2) return keys;
  for (const Series& series : data_.series) keys.push_back({series.name, colourOf(series.hue, colours)});
  return keys;
}

Scatter::Frame Scatter::frame(const QRectF& body) const {
  QRectF plot = body.adjusted(58, 8, -14, -36);
  const double spare = data_.guide == Guide::None ? 0 : plot.width() - plot.height();
  plot = spare > 0 ? plot.adjusted(spare / 2, 0, -spare / 2, 0) : plot.adjusted(0, -spare / 2, 0, spare / 2);
  const int columns = std::clamp(static_cast<int>(plot.width() / 45), 2, 8);
  const int rows = data_.guide == Guide::None ? std::clamp(static_cast<int>(plot.height() / 30), 2, 8) : columns;
  return {
      plot, Scale::linear(least_.x(), most_.x(), columns),
      data_.logY ? Scale::logarithmic(least_.y(), most_.y(), rows, false) : Scale::linear(least_.y(), most_.y(), rows)};
}

void Scatter::paintBody(const Canvas& canvas, const QRectF& body) const {
  const Frame placed = frame(body);
  if (placed.plot.width() < 10 || placed.plot.height() < 10) return;
  canvas.charts.draw(canvas, body, placed.plot, placed.x, placed.y, {});
  QPainter& painter = canvas.painter;
  painter.setPen(QPen(canvas.colours.muted, 1, Qt::DotLine));
  painter.setBrush(Qt::NoBrush);
  if (data_.guide == Guide::Diagonal) painter.drawLine(placed.plot.bottomLeft(), placed.plot.topRight());
  if (data_.guide == Guide::UnitCircle) painter.drawEllipse(QRectF(placed.toPixels(-1, 1), placed.toPixels(1, -1)));
  painter.setPen(Qt::NoPen);
  for (const Series& series : data_.series) {
    QColor colour = colourOf(series.hue, canvas.colours);
    colour.setAlphaF(0.75F);
    painter.setBrush(colour);
    const bool crowded = series.y.size() > 2000;
    std::unordered_set<int> taken;
    for (size_t i = 0; i < series.y.size(); ++i) {
      if (!std::isfinite(series.x[i] + series.y[i])) continue;
      const QPointF at = placed.toPixels(series.x[i], series.y[i]);
      if (!crowded)
        painter.drawEllipse(at, 2.4, 2.4);
      else if (taken.insert(qRound(at.y() / 2) * 16384 + qRound(at.x() / 2)).second)
        painter.fillRect(QRectF(at - QPointF(1, 1), QSizeF(2, 2)), colour);
    }
  }
  canvas.axisTitles(
      QRectF(QPointF(placed.plot.left() - 58, body.top()), QPointF(body.right(), placed.plot.bottom() + 36)),
      placed.plot, data_.xLabel, data_.yLabel);
}

QString Scatter::readOut(const QRectF& body, QPointF at) const {
  const Frame placed = frame(body);
  double nearest = 12;
  QString words;
  for (const Series& series : data_.series) {
    for (size_t i = 0; i < series.y.size(); ++i) {
      const double distance = (placed.toPixels(series.x[i], series.y[i]) - at).manhattanLength();
      if (!(distance < nearest)) continue;
      nearest = distance;
      words = QString("%1: %2, %3").arg(series.name, shortNumber(series.x[i]), shortNumber(series.y[i]));
    }
  }
  return words;
}

std::string Scatter::csv() const {
  std::string text = "series," + csvCell(data_.xLabel.toStdString()) + "," + csvCell(data_.yLabel.toStdString()) + "\n";
  for (const Series& series : data_.series) {
    for (size_t i = 0; i < series.y.size(); ++i)
      text += csvCell(series.name.toStdString()) + "," + csvNumber(series.x[i]) + "," + csvNumber(series.y[i]) + "\n";
  }
  return text;
}

}  // namespace kiln::ui
