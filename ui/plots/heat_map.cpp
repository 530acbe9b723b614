#include "ui/plots/heat_map.h"

#include <cmath>

#include "engine/base/text.h"
#include "ui/plots/chart_renderer.h"
#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

constexpr double decibelRange = 60;

/// It ends exactly at the cells' edges.
Scale scaleOf(const HeatMap::Axis& axis, int cells, double pixelsPerTick, double pixels) {
  const double low = axis.first - axis.spacing / 2;
  const double high = low + cells * axis.spacing;
  Scale scale =
      Scale::linear(low, high, std::clamp(static_cast<int>(pixels / pixelsPerTick), 3, 10), axis.spacing >= 1);
  scale.low = low;
  scale.high = high;
  std::erase_if(scale.ticks, [&](const Scale::Tick& tick) { return tick.place < low || tick.place > high; });
  return scale;
}

}  // namespace

HeatMap::HeatMap(Data data)
    : Figure(data.title),
      data_(std::move(data)),
      largest_(std::max<double>(std::ranges::max(data_.values.floats()), 1e-12)),
      image_(static_cast<int>(data_.values.shape()[1]), static_cast<int>(data_.values.shape()[0]),
             QImage::Format_RGB32) {
  std::array<QRgb, 256> palette{};
  for (size_t i = 0; i < palette.size(); ++i) palette[i] = viridis(static_cast<double>(i) / 255).rgb();
  const float* value = data_.values.floats().data();
  for (int y = image_.height() - 1; y >= 0; --y) {
    for (QRgb& pixel : std::span(reinterpret_cast<QRgb*>(image_.scanLine(y)), image_.width())) {
      const double ratio = *value++ / largest_;
      const double share = data_.decibels ? 1 + 20 * std::log10(ratio) / decibelRange : ratio;
      pixel = palette.at(share > 0 ? qRound(255 * std::min(share, 1.0)) : 0);
    }
  }
}

std::vector<Figure::Key> HeatMap::legend(const Colours& /*colours*/) const {
  std::vector<Key> keys;
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    const double decibels = 20 * std::log10(largest_) - decibelRange * (1 - share);
    keys.push_back({data_.decibels ? QString("%1 dB").arg(qRound(decibels)) : QString::number(share * largest_, 'g', 2),
                    viridis(share)});
  }
  return keys;
}

QRectF HeatMap::plotOf(const QRectF& body) const {
  QRectF plot = body.adjusted(58, 6, -10, -36);
  const double spare = data_.square ? plot.width() - plot.height() : 0;
  return spare > 0 ? plot.adjusted(spare / 2, 0, -spare / 2, 0) : plot.adjusted(0, -spare / 2, 0, spare / 2);
}

void HeatMap::paintBody(const Canvas& canvas, const QRectF& body) const {
  const QRectF plot = plotOf(body);
  if (plot.width() < 10 || plot.height() < 10) return;
  const Scale x = scaleOf(data_.x, image_.width(), 55, plot.width());
  const Scale y = scaleOf(data_.y, image_.height(), 32, plot.height());
  canvas.charts.draw(canvas, body, plot, x, y, {});
  // Enlarged first, because viewers of an SVG or PDF would blur single pixels.
  canvas.painter.drawImage(plot, image_.scaled(image_.width() * std::max(1, 768 / image_.width()),
                                               image_.height() * std::max(1, 768 / image_.height())));
  for (const QPointF& peak : data_.peaks) {
    const QPointF at(plot.left() + x.share(peak.x()) * plot.width(), plot.bottom() - y.share(peak.y()) * plot.height());
    const double lift = std::max(plot.height() / image_.height() / 2, 3.0);
    const QRectF label(std::clamp(at.x() - 30, plot.left(), std::max(plot.left(), plot.right() - 60)),
                       at.y() - lift - 15 < plot.top() ? at.y() + lift : at.y() - lift - 15, 60, 15);
    canvas.text(label, Qt::AlignCenter, QString("(%1, %2)").arg(peak.x()).arg(peak.y()), Qt::white, 10);
  }
  canvas.axisTitles(QRectF(QPointF(plot.left() - 58, body.top()), QPointF(body.right(), plot.bottom() + 36)), plot,
                    data_.x.label, data_.y.label);
}

QString HeatMap::readOut(const QRectF& body, QPointF at) const {
  const QRectF plot = plotOf(body);
  if (!plot.contains(at)) return {};
  const int column =
      std::min(image_.width() - 1, static_cast<int>((at.x() - plot.left()) / plot.width() * image_.width()));
  const int line =
      std::min(image_.height() - 1, static_cast<int>((plot.bottom() - at.y()) / plot.height() * image_.height()));
  return QString("%1 at %2, %3")
      .arg(shortNumber(data_.values.at(int64_t{line} * image_.width() + column)),
           shortNumber(data_.x.first + column * data_.x.spacing), shortNumber(data_.y.first + line * data_.y.spacing));
}

std::string HeatMap::csv() const {
  std::string text = csvCell(data_.x.label.toStdString()) + "," + csvCell(data_.y.label.toStdString()) + ",amplitude\n";
  const float* value = data_.values.floats().data();
  for (int y = 0; y < image_.height(); ++y) {
    for (int x = 0; x < image_.width(); ++x)
      text += csvCoordinate(data_.x.first + x * data_.x.spacing) + "," +
              csvCoordinate(data_.y.first + y * data_.y.spacing) + "," + csvNumber(*value++) + "\n";
  }
  return text;
}

}  // namespace kiln::ui
