#include "ui/figures/grid_figure.h"

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

constexpr double gap = 10;
constexpr double captionHeight = 32;
/// Up to this many cells, each is a shape of its own in a vector export.
constexpr int64_t mostShapes = 96 * 96;

QRgb colourAt(const Array& cells, int64_t cell) {
  const int64_t channels = cells.shape()[0];
  if (std::isnan(cells.floats()[cell])) return qRgb(0x5b, 0x7f, 0xa6);
  const auto level = [&](int64_t channel) {
    const float value = cells.floats()[channel % channels * cells.shape()[1] * cells.shape()[2] + cell];
    return std::isnan(value) ? 0 : qRound(255 * std::clamp(value, 0.F, 1.F));
  };
  return qRgb(level(0), level(1), level(2));
}

bool differs(float value, float target) { return !std::isnan(target) && !(std::abs(value - target) <= 0.5F); }

void paintErrors(const Canvas& canvas, const QRectF& place, const Array& cells, const Array& target) {
  const int64_t width = cells.shape()[2];
  const int64_t count = cells.shape()[1] * width;
  const double side = place.width() / static_cast<double>(width);
  const int64_t stride = std::max<int64_t>(1, static_cast<int64_t>(2 / side));  // No finer than the eye can follow.
  for (int64_t y = 0; y < cells.shape()[1]; y += stride) {
    for (int64_t x = 0; x < width; x += stride) {
      bool wrong = false;
      for (int64_t at = y * width + x; at < cells.size(); at += count)
        wrong = wrong || differs(cells.floats()[at], target.floats()[at]);
      const double dot = std::max(side / 2, 1.0);
      const QPointF corner =
          place.topLeft() + side * QPointF(static_cast<double>(x) + 0.25, static_cast<double>(y) + 0.25);
      if (wrong) canvas.painter.fillRect(QRectF(corner, QSizeF(dot, dot)), colourOf(Hue::Vermilion, canvas.colours));
    }
  }
}

}  // namespace

void paintCells(QPainter& painter, const QRectF& place, const Array& cells) {
  const int64_t height = cells.shape()[1];
  const int64_t width = cells.shape()[2];
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing, false);
  if (width * height > mostShapes) {
    QImage image(QSize(static_cast<int>(width), static_cast<int>(height)).boundedTo({512, 512}), QImage::Format_RGB32);
    for (int y = 0; y < image.height(); ++y) {
      auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
      for (int x = 0; x < image.width(); ++x)
        line[x] = colourAt(cells, y * height / image.height() * width + x * width / image.width());
    }
    painter.drawImage(place, image);
  }
  // Runs of one colour are one shape, and each reaches under the next row, so that an SVG or PDF shows no seams.
  const double side = place.width() / static_cast<double>(width);
  for (int64_t cell = 0, end = 0; cell < width * height && width * height <= mostShapes; cell = end) {
    const QRgb colour = colourAt(cells, cell);
    for (end = cell + 1; end % width != 0 && colourAt(cells, end) == colour;) ++end;
    const int64_t row = cell / width;
    const QPointF corner =
        place.topLeft() + side * QPointF(static_cast<double>(cell % width), static_cast<double>(row));
    painter.fillRect(QRectF(corner, QSizeF(static_cast<double>(end - cell) * side + 0.2, 1.5 * side)) & place,
                     QColor(colour));
  }
  painter.restore();
}

FigurePtr filmStrip(const QString& title, const std::vector<int>& steps, std::vector<Array> frames) {
  std::vector<GridFigure::Panel> panels;
  int64_t previous = -1;
  for (const int64_t sixteenths : {0, 1, 2, 4, 8, 16}) {
    const int64_t index = (std::ssize(frames) - 1) * sixteenths / 16;
    if (std::exchange(previous, index) != index)
      panels.push_back({QObject::tr("step %1").arg(steps[index]), frames[index]});
  }
  return std::make_shared<GridFigure>(title, std::move(panels), std::nullopt, std::move(frames));
}

int64_t countErrors(const Array& cells, const Array& target) {
  const std::span<const float> values = cells.floats();
  const std::span<const float> wanted = target.floats();
  int64_t count = 0;
  for (size_t i = 0; i < values.size(); ++i) count += differs(values[i], wanted[i]) ? 1 : 0;
  return count;
}

QRectF GridFigure::placeOf(const QRectF& body, size_t panel) const {
  const Shape& shape = panels_[0].cells.shape();
  const auto count = static_cast<double>(panels_.size());
  const QSizeF cells(static_cast<double>(shape[2]), static_cast<double>(shape[1]));
  double side = std::min((body.width() - gap * (count - 1)) / count / cells.width(),
                         (body.height() - captionHeight) / cells.height());
  if (side > 3) side = std::floor(side);
  const QSizeF size = cells * side;
  const double left = body.center().x() - (count * (size.width() + gap) - gap) / 2;
  return {QPointF(std::round(left + static_cast<double>(panel) * (size.width() + gap)),
                  std::round(body.center().y() - (size.height() + captionHeight) / 2)),
          size};
}

QPoint GridFigure::cellAt(const QRectF& body, size_t panel, QPointF at) const {
  const QRectF place = placeOf(body, panel);
  const QPointF cell = (at - place.topLeft()) * static_cast<double>(panels_[panel].cells.shape()[2]) / place.width();
  return {static_cast<int>(std::floor(cell.x())), static_cast<int>(std::floor(cell.y()))};
}

void GridFigure::paintBody(const Canvas& canvas, const QRectF& body) const {
  for (size_t i = 0; i < panels_.size(); ++i) {
    const QRectF place = placeOf(body, i);
    if (place.isEmpty()) return;
    canvas.painter.fillRect(place.adjusted(-1, -1, 1, 1), canvas.colours.muted);
    paintCells(canvas.painter, place, panels_[i].palette.decoded(panels_[i].cells));
    if (targetPanel_ && i > *targetPanel_) paintErrors(canvas, place, panels_[i].cells, panels_[*targetPanel_].cells);
    const double width = std::max(place.width() + gap, panels_.size() == 1 ? body.width() : 0);
    const QRectF caption(place.center().x() - width / 2, place.bottom() + 3, width, 15);
    canvas.text(caption, Qt::AlignCenter, panels_[i].name, canvas.colours.text);
    canvas.text(caption.translated(0, 14), Qt::AlignCenter, panels_[i].note, canvas.colours.muted, 10);
  }
}

QString GridFigure::readOut(const QRectF& body, QPointF at) const {
  for (size_t i = 0; i < panels_.size(); ++i) {
    const Shape& shape = panels_[i].cells.shape();
    const QPoint cell = cellAt(body, i, at);
    if (!QRect(0, 0, static_cast<int>(shape[2]), static_cast<int>(shape[1])).contains(cell)) continue;
    QStringList values;
    for (int64_t channel = 0; channel < shape[0]; ++channel)
      values << shortNumber(panels_[i].cells.at((channel * shape[1] + cell.y()) * shape[2] + cell.x()));
    return QString("x %1, y %2: %3").arg(cell.x()).arg(cell.y()).arg(values.join(", "));
  }
  return {};
}

std::string GridFigure::csv() const {
  std::string text = "channel,y,x";
  for (const Panel& panel : panels_) text += "," + csvCell(panel.name.toStdString());
  const Shape& shape = panels_[0].cells.shape();
  for (int64_t at = 0; at < panels_[0].cells.size(); ++at) {
    text += "\n" + std::to_string(at / shape[2] / shape[1]) + "," + std::to_string(at / shape[2] % shape[1]) + "," +
            std::to_string(at % shape[2]);
    for (const Panel& panel : panels_) text += "," + csvNumber(panel.cells.at(at));
  }
  return text + "\n";
}

}  // namespace kiln::ui
