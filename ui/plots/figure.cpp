#include "ui/plots/figure.h"

#include <array>
#include <charconv>
#include <cmath>

#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

constexpr double margin = 12;
constexpr double titleHeight = 30;
constexpr double keyHeight = 17;
constexpr double swatchWidth = 18;

}  // namespace

void Canvas::text(const QRectF& box, int alignment, const QString& words, const QColor& colour, int pixels,
                  bool bold) const {
  painter.setFont(figureFont(pixels, bold));
  painter.setPen(colour);
  painter.drawText(box, alignment | Qt::TextDontClip,
                   QFontMetricsF(figureFont(pixels, bold)).elidedText(words, Qt::ElideRight, box.width() + 1));
}

void Canvas::axisTitles(const QRectF& body, const QRectF& plot, const QString& x, const QString& y) const {
  text({plot.left(), body.bottom() - 15, plot.width(), 15}, Qt::AlignCenter, x, colours.muted);
  painter.save();
  painter.translate(body.left(), plot.center().y());
  painter.rotate(-90);
  text({-body.height() / 2, 0, body.height(), 14}, Qt::AlignCenter, y, colours.muted);
  painter.restore();
}

std::vector<QRectF> Figure::legendPlaces(const QRectF& box, const std::vector<Key>& keys) {
  const QFontMetricsF metrics(figureFont(11));
  std::vector<QRectF> places;
  QPointF at = box.topLeft() + QPointF(margin, titleHeight);
  for (const Key& key : keys) {
    const double width = swatchWidth + metrics.horizontalAdvance(key.label) + 2;
    if (!places.empty() && at.x() + width > box.right() - margin) at = {box.left() + margin, at.y() + keyHeight};
    places.emplace_back(at, QSizeF(width, keyHeight));
    at.rx() += width + 12;
  }
  return places;
}

QRectF Figure::bodyOf(const QRectF& box) const {
  const std::vector<QRectF> places = legendPlaces(box, legend(Colours::paper()));
  QRectF body = box.adjusted(margin, titleHeight + 2, -margin, -8);
  if (!places.empty()) body.setTop(places.back().bottom() + 4);
  return body;
}

void Figure::paint(const Canvas& canvas, const QRectF& box, const QString& title) const {
  QPainter& painter = canvas.painter;
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  canvas.text({box.left() + margin, box.top() + 6, box.width() - 2 * margin, titleHeight - 8}, Qt::AlignVCenter, title,
              canvas.colours.text, 12, true);
  const std::vector<Key> keys = legend(canvas.colours);
  const std::vector<QRectF> places = legendPlaces(box, keys);
  for (size_t i = 0; i < keys.size(); ++i) {
    const QPointF left(places[i].left(), places[i].center().y());
    painter.setPen(QPen(keys[i].colour, 2, keys[i].line, Qt::FlatCap));
    if (keys[i].line == Qt::NoPen)
      painter.fillRect(QRectF(left + QPointF(3, -5), QSizeF(10, 10)), keys[i].colour);
    else
      painter.drawLine(left, left + QPointF(swatchWidth - 4, 0));
    canvas.text(places[i].adjusted(swatchWidth, 0, 0, 0), Qt::AlignVCenter, keys[i].label, canvas.colours.muted);
  }
  if (const QRectF body = bodyOf(box); body.width() > 20 && body.height() > 20) paintBody(canvas, body);
  painter.restore();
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
