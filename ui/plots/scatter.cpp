#include "ui/plots/scatter.h"

#include <numbers>
#include <unordered_set>

#include "engine/base/text.h"
#include "ui/plots/text.h"

namespace kiln::ui {

Scatter::Scatter(std::shared_ptr<const Data> data, Framing framing)
    : Figure(data->title),
      data_(std::move(data)),
      framing_(std::move(framing)),
      logY_(data_->guide == Guide::None && framing_.logY.value_or(data_->logY)) {
  for (const Series& series : data_->series) {
    if (framing_.hidden.contains(series.name)) continue;
    shown_.push_back(&series);
    points_ += series.y.size();
    for (size_t i = 0; i < series.y.size(); ++i) {
      if (!std::isfinite(series.x[i] + series.y[i]) || (logY_ && series.y[i] <= 0)) continue;
      least_ = {std::min(least_.x(), series.x[i]), std::min(least_.y(), series.y[i])};
      most_ = {std::max(most_.x(), series.x[i]), std::max(most_.y(), series.y[i])};
    }
  }
  if (least_.x() > most_.x()) least_ = most_ = {1, 1};
  if (data_->guide == Guide::UnitCircle) {
    least_ = {-1, -1};
    most_ = {1, 1};
  }
  if (data_->guide != Guide::Diagonal) return;
  least_ = QPointF(1, 1) * std::min(least_.x(), least_.y());
  most_ = QPointF(1, 1) * std::max(most_.x(), most_.y());
}

Figure::Freedoms Scatter::freedoms() const {
  return data_->guide == Guide::None ? Freedoms{.logY = logY_} : Freedoms{.annotations = true};
}

std::vector<Figure::Key> Scatter::legend(const Colours& colours) const {
  std::vector<Key> keys;
  if (data_->series.size() < 2) return keys;
  for (const Series& series : data_->series)
    keys.push_back(
        {series.name, colourOf(series.hue, colours), Qt::NoPen, true, framing_.hidden.contains(series.name)});
  if (!framing_.keepsHiddenKeys) std::erase_if(keys, [](const Key& key) { return key.isHidden; });
  return keys;
}

PlotFrame Scatter::frame(const QRectF& body) const {
  PlotFrame axes{body.adjusted(0, 6, -8, -PlotFrame::below), {}, {}};
  QRectF& plot = axes.plot;
  const bool square = data_->guide != Guide::None;
  const int columns =
      std::clamp(static_cast<int>((square ? std::min(plot.width() - 50, plot.height()) : plot.width()) / 45), 2, 8);
  const int rows = square ? columns : std::clamp(static_cast<int>(plot.height() / 30), 2, 8);
  axes.x = framing_.x ? Scale::between(*framing_.x, columns, false) : Scale::linear(least_.x(), most_.x(), columns);
  axes.y = framing_.y ? Scale::between(*framing_.y, rows, logY_)
           : logY_    ? Scale::logarithmic(least_.y(), most_.y(), rows, false)
                      : Scale::linear(least_.y(), most_.y(), rows);
  plot.setLeft(body.left() + axes.beside(data_->yLabel));
  const double spare = square ? plot.width() - plot.height() : 0;
  plot = spare > 0 ? plot.adjusted(spare / 2, 0, -spare / 2, 0) : plot.adjusted(0, -spare / 2, 0, spare / 2);
  return axes;
}

void Scatter::paintGuide(const Canvas& canvas, const PlotFrame& axes) const {
  constexpr int corners = 720;
  QPolygonF guide;
  if (data_->guide == Guide::Diagonal)
    guide = {axes.toPixels(least_.x(), least_.y()), axes.toPixels(most_.x(), most_.y())};
  for (int corner = 0; corner <= corners && data_->guide == Guide::UnitCircle; ++corner) {
    const double angle = 2 * std::numbers::pi * corner / corners;
    guide << axes.toPixels(std::cos(angle), std::sin(angle));
  }
  canvas.line(guide, axes.plot, QPen(canvas.colours.muted, 0.8));
}

void Scatter::paintBody(const Canvas& canvas, const QRectF& body) const {
  const PlotFrame axes = frame(body);
  if (!axes.hasRoom()) return;
  canvas.axes(axes, data_->xLabel, data_->yLabel);
  if (framing_.annotations) paintGuide(canvas, axes);
  QPainter& painter = canvas.painter;
  painter.setPen(Qt::NoPen);
  for (const Series* series : shown_) {
    QColor colour = colourOf(series->hue, canvas.colours);
    colour.setAlphaF(0.75F);
    painter.setBrush(colour);
    const bool crowded = series->y.size() > 2000;
    std::unordered_set<int> taken;
    for (size_t i = 0; i < series->y.size(); ++i) {
      const QPointF at = axes.toPixels(series->x[i], series->y[i]);
      if (!std::isfinite(series->x[i] + series->y[i]) || !axes.plot.adjusted(-1, -1, 1, 1).contains(at)) continue;
      if (!crowded)
        painter.drawEllipse(at, 2.4, 2.4);
      else if (taken.insert(qRound(at.y() / 2) * 16384 + qRound(at.x() / 2)).second)
        painter.fillRect(QRectF(at - QPointF(1, 1), QSizeF(2, 2)), colour);
    }
  }
}

QString Scatter::readOut(const QRectF& body, QPointF at) const {
  const PlotFrame axes = frame(body);
  if (!axes.plot.contains(at)) return {};
  const QPointF shares = axes.sharesAt(at);
  QString words = shortNumber(axes.x.valueAt(shares.x())) + ", " + shortNumber(axes.y.valueAt(shares.y()));
  double nearest = 12;
  for (const Series* series : shown_) {
    for (size_t i = 0; i < series->y.size(); ++i) {
      const double distance = (axes.toPixels(series->x[i], series->y[i]) - at).manhattanLength();
      if (!(distance < nearest)) continue;
      nearest = distance;
      words = QString("%1: %2, %3").arg(series->name, shortNumber(series->x[i]), shortNumber(series->y[i]));
    }
  }
  return words;
}

std::string Scatter::csv() const {
  std::string text =
      "series," + csvCell(data_->xLabel.toStdString()) + "," + csvCell(data_->yLabel.toStdString()) + "\n";
  for (const Series* series : shown_) {
    for (size_t i = 0; i < series->y.size(); ++i)
      text +=
          csvCell(series->name.toStdString()) + "," + csvNumber(series->x[i]) + "," + csvNumber(series->y[i]) + "\n";
  }
  return text;
}

}  // namespace kiln::ui
