#include "ui/plots/figure.h"

#include <array>
#include <charconv>
#include <cmath>

#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

constexpr double margin = 12;
constexpr double titleHeight = 30;
constexpr double keyHeight = 16;
constexpr double swatchWidth = 18;

double legendTop(const QRectF& box, bool hasTitle) { return box.top() + (hasTitle ? titleHeight : 6); }

void paintKey(const Canvas& canvas, const Figure::Key& key, const QRectF& place) {
  QPainter& painter = canvas.painter;
  const QPointF left(place.left(), place.center().y());
  painter.setOpacity(key.isHidden ? 0.35 : 1);
  painter.setPen(QPen(key.colour, 2, key.line, Qt::FlatCap));
  if (!key.flag.isEmpty())
    canvas.flag(QRectF(left - QPointF(0, 6), QSizeF(swatchWidth - 3, 12)), key.flag, key.colour);
  else if (key.line == Qt::NoPen)
    painter.fillRect(QRectF(left + QPointF(3, -5), QSizeF(10, 10)), key.colour);
  else
    painter.drawLine(left, left + QPointF(swatchWidth - 4, 0));
  canvas.text(place.adjusted(swatchWidth, 0, 0, 0), Qt::AlignVCenter, key.label, canvas.colours.muted);
  painter.setOpacity(1);
}

}  // namespace

Figure::Legend Figure::placedLegend(const QRectF& box, bool hasTitle, const Colours& colours) const {
  const QFontMetricsF metrics(figureFont(11));
  const double top = legendTop(box, hasTitle);
  const double lowest = top + std::max(keyHeight, 0.25 * box.height() - keyHeight);
  Legend placed;
  QPointF at(box.left() + margin, top);
  for (const Key& key : legend(colours)) {
    const double width = std::min(swatchWidth + metrics.horizontalAdvance(key.label) + 2, box.width() - 2 * margin);
    if (!placed.empty() && at.x() + width > box.right() - margin) at = {box.left() + margin, at.y() + keyHeight};
    if (at.y() > lowest) break;
    placed.emplace_back(key, QRectF(at, QSizeF(width, keyHeight)));
    at.rx() += width + 9;
  }
  return placed;
}

QRectF Figure::bodyOf(const QRectF& box, bool hasTitle) const {
  const Legend placed = placedLegend(box, hasTitle, Colours::paper());
  QRectF body = box.adjusted(margin, 0, -margin, -8);
  body.setTop((placed.empty() ? legendTop(box, hasTitle) : placed.back().second.bottom()) + 2);
  return body;
}

QStringList Figure::seriesKeys() const {
  QStringList labels;
  for (const Key& key : legend(Colours::paper())) {
    if (key.isSeries) labels << key.label;
  }
  return labels;
}

std::optional<QString> Figure::seriesKeyAt(const QRectF& box, QPointF at) const {
  for (const auto& [key, place] : placedLegend(box, true, Colours::paper())) {
    if (key.isSeries && place.contains(at)) return key.label;
  }
  return std::nullopt;
}

void Figure::paint(const Canvas& canvas, const QRectF& box, const Heading& heading) const {
  const bool hasTitle = !heading.title.isEmpty();
  canvas.painter.save();
  canvas.painter.setRenderHint(QPainter::Antialiasing);
  canvas.text({box.left() + margin, box.top() + 6, box.width() - 2 * margin - heading.controlsWidth, titleHeight - 8},
              Qt::AlignVCenter, heading.title, canvas.colours.text, 12, true);
  for (const auto& [key, place] : placedLegend(box, hasTitle, canvas.colours)) paintKey(canvas, key, place);
  if (const QRectF body = bodyOf(box, hasTitle); body.width() > 20 && body.height() > 20) paintBody(canvas, body);
  canvas.painter.restore();
}

FigurePtr framed(const FigurePtr& figure, const Framing& framing) {
  const FigurePtr other = figure && framing != Framing() ? figure->framed(framing) : nullptr;
  return other ? other : figure;
}

std::string csvCoordinate(double value) {
  return value == std::floor(value) ? csvNumber(value) : QString::number(value, 'g', 12).toStdString();
}

std::string csvNumber(double value) {
  std::array<char, 32> text{};
  const bool whole = std::abs(value) < 1e15 && value == std::floor(value);
  return {text.data(), whole ? std::to_chars(text.begin(), text.end(), static_cast<int64_t>(value)).ptr
                             : std::to_chars(text.begin(), text.end(), static_cast<float>(value)).ptr};
}

}  // namespace kiln::ui
