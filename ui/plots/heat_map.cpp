#include "ui/plots/heat_map.h"

#include "engine/base/text.h"
#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

constexpr double decibelRange = 60;
constexpr double colourBarRoom = 58;

/// The part of the whole that is wanted, or all if they do not meet.
Range partOf(Range whole, const std::optional<Range>& wanted) {
  const Range part{std::max(whole.low, wanted.value_or(whole).low), std::min(whole.high, wanted.value_or(whole).high)};
  return part.low < part.high ? part : whole;
}

}  // namespace

HeatMap::HeatMap(Data data)
    : Figure(data.title),
      data_(std::make_shared<const Data>(std::move(data))),
      largest_(std::max<double>(std::ranges::max(data_->values.floats()), 1e-12)),
      image_(static_cast<int>(data_->values.shape()[1]), static_cast<int>(data_->values.shape()[0]),
             QImage::Format_RGB32) {
  std::array<QRgb, 256> palette{};
  for (size_t i = 0; i < palette.size(); ++i) palette[i] = viridis(static_cast<double>(i) / 255).rgb();
  const float* value = data_->values.floats().data();
  for (int y = image_.height() - 1; y >= 0; --y) {
    for (QRgb& pixel : std::span(reinterpret_cast<QRgb*>(image_.scanLine(y)), image_.width())) {
      const double ratio = *value++ / largest_;
      const double share = data_->decibels ? 1 + 20 * std::log10(ratio) / decibelRange : ratio;
      pixel = palette.at(share > 0 ? qRound(255 * std::min(share, 1.0)) : 0);
    }
  }
}

FigurePtr HeatMap::framed(const Framing& framing) const {
  auto other = std::make_shared<HeatMap>(*this);
  other->framing_ = framing;
  return other;
}

PlotFrame HeatMap::frame(const QRectF& body) const {
  PlotFrame axes{body.adjusted(0, 6, -colourBarRoom, -PlotFrame::below), {}, {}};
  QRectF& plot = axes.plot;
  const auto scale = [](const Axis& axis, int cells, const std::optional<Range>& wanted, double ticks) {
    return Scale::between(partOf(axis.rangeOf(cells), wanted), std::clamp(static_cast<int>(ticks), 3, 10), false,
                          axis.spacing >= 1);
  };
  axes.y = scale(data_->y, image_.height(), framing_.y, plot.height() / 32);
  plot.setLeft(body.left() + axes.beside(data_->y.label));
  const double spare = data_->square ? plot.width() - plot.height() : 0;
  plot = spare > 0 ? plot.adjusted(spare / 2, 0, -spare / 2, 0) : plot.adjusted(0, -spare / 2, 0, spare / 2);
  axes.x = scale(data_->x, image_.width(), framing_.x, plot.width() / 55);
  return axes;
}

void HeatMap::paintCells(const Canvas& canvas, const PlotFrame& axes) const {
  const QPointF topLeft(data_->x.cellAt(axes.x.low), image_.height() - data_->y.cellAt(axes.y.high));
  const QPointF bottomRight(data_->x.cellAt(axes.x.high), image_.height() - data_->y.cellAt(axes.y.low));
  if (!framing_.x && !framing_.y) {
    canvas.image(axes.plot, image_);
    return;
  }
  QImage part((2 * axes.plot.size()).toSize(), QImage::Format_RGB32);
  part.fill(viridis(0));
  QPainter(&part).drawImage(part.rect(), image_, QRectF(topLeft, bottomRight));
  canvas.image(axes.plot, part);
}

void HeatMap::paintColourBar(const Canvas& canvas, const QRectF& plot) const {
  const QRectF bar(plot.right() + 8, plot.top(), 10, plot.height());
  QImage shades(1, 256, QImage::Format_RGB32);
  for (int shade = 0; shade < 256; ++shade) shades.setPixelColor(0, 255 - shade, viridis(shade / 255.0));
  canvas.painter.drawImage(bar, shades);
  const double top = data_->decibels ? 20 * std::log10(largest_) : largest_;
  const Range range{data_->decibels ? top - decibelRange : 0, top};
  const Scale scale = Scale::between(range, std::clamp(static_cast<int>(bar.height() / 22), 3, 7), false);
  for (const Scale::Tick& tick : scale.ticks) {
    const double y = bar.bottom() - scale.shareOfPlace(tick.place) * bar.height();
    canvas.text({bar.right() + 3, y - 7, colourBarRoom - 10, 14}, Qt::AlignVCenter, shortNumber(tick.place),
                canvas.colours.muted, 10);
  }
  canvas.text({bar.left(), bar.bottom() + 17, colourBarRoom + 2, 14}, Qt::AlignVCenter,
              data_->decibels ? "dB" : QObject::tr("amplitude"), canvas.colours.muted, 10);
}

void HeatMap::paintBody(const Canvas& canvas, const QRectF& body) const {
  const PlotFrame axes = frame(body);
  const QRectF& plot = axes.plot;
  if (!axes.hasRoom()) return;
  canvas.axes(axes, data_->x.label, data_->y.label);
  paintCells(canvas, axes);
  paintColourBar(canvas, plot);
  for (const QPointF& peak : data_->peaks) {
    const QPointF at = axes.toPixels(peak.x(), peak.y());
    if (!framing_.annotations || !plot.contains(at)) continue;
    const double lift = std::max(plot.height() / image_.height() / 2, 3.0);
    const QString words = QString("%1, %2").arg(peak.x()).arg(peak.y());
    const double width = QFontMetricsF(figureFont(10)).horizontalAdvance(words) + 6;
    const QRectF label(std::max(plot.left(), std::min(at.x() - width / 2, plot.right() - width)),
                       at.y() - lift - 14 < plot.top() ? at.y() + lift : at.y() - lift - 14, width, 14);
    canvas.painter.fillRect(label, canvas.colours.panel);
    canvas.text(label, Qt::AlignCenter, words, canvas.colours.text, 10);
  }
}

QString HeatMap::readOut(const QRectF& body, QPointF at) const {
  const PlotFrame axes = frame(body);
  if (!axes.plot.contains(at)) return {};
  const QPointF shares = axes.sharesAt(at);
  const int column = std::clamp(static_cast<int>(data_->x.cellAt(axes.x.valueAt(shares.x()))), 0, image_.width() - 1);
  const int line = std::clamp(static_cast<int>(data_->y.cellAt(axes.y.valueAt(shares.y()))), 0, image_.height() - 1);
  const double value = data_->values.at(int64_t{line} * image_.width() + column);
  return QString("%1 at %2, %3")
      .arg(data_->decibels ? shortNumber(20 * std::log10(value)) + " dB" : shortNumber(value),
           shortNumber(data_->x.first + column * data_->x.spacing),
           shortNumber(data_->y.first + line * data_->y.spacing));
}

std::string HeatMap::csv() const {
  std::string text =
      csvCell(data_->x.label.toStdString()) + "," + csvCell(data_->y.label.toStdString()) + ",amplitude\n";
  const float* value = data_->values.floats().data();
  for (int y = 0; y < image_.height(); ++y) {
    for (int x = 0; x < image_.width(); ++x)
      text += csvCoordinate(data_->x.first + x * data_->x.spacing) + "," +
              csvCoordinate(data_->y.first + y * data_->y.spacing) + "," + csvNumber(*value++) + "\n";
  }
  return text;
}

}  // namespace kiln::ui
