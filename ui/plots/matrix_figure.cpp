#include "ui/plots/matrix_figure.h"

#include <QFontMetricsF>
#include <QPainter>

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "ui/plots/text.h"

namespace kiln::ui {

MatrixFigure::MatrixFigure(Data data)
    : Figure(data.title),
      data_(std::move(data)),
      rows_(static_cast<int>(data_.values.shape()[0])),
      columns_(static_cast<int>(data_.values.shape()[1])) {
  for (const float value : std::as_const(data_.values).floats()) largest_ = std::max<double>(largest_, std::abs(value));
}

QColor MatrixFigure::colourFor(double value, const Colours& colours) const {
  return signedColour(value / largest_, colours);
}

std::vector<Figure::Key> MatrixFigure::legend(const Colours& colours) const {
  if (!data_.rowNames.isEmpty()) return {};
  if (std::ranges::min(data_.values.floats()) >= 0) return {{shortNumber(largest_), colourFor(largest_, colours)}};
  return {{shortNumber(-largest_), colourFor(-largest_, colours)},
          {shortNumber(largest_), colourFor(largest_, colours)}};
}

double MatrixFigure::nameWidth() const {
  double widest = 0;
  for (const QString& name : data_.rowNames)
    widest = std::max(widest, QFontMetricsF(figureFont(10)).horizontalAdvance(name) + 6);
  return std::min(widest, 90.0);
}

QRectF MatrixFigure::plotOf(const QRectF& body) const {
  const QRectF room = body.adjusted(18 + nameWidth(), 2, 0, data_.rowNames.isEmpty() ? -18 : -34);
  const double spare =
      std::max(0.0, room.width() - std::max(90.0 * columns_, data_.rowNames.isEmpty() ? room.width() : 0));
  return room.adjusted(spare / 2, 0, -spare / 2, 0);
}

void MatrixFigure::paintCounts(const Canvas& canvas, const QRectF& plot) const {
  const QSizeF size(plot.width() / columns_, plot.height() / rows_);
  const auto cell = [&](int row, int column) {
    return QRectF(plot.topLeft() + QPointF(column * size.width(), row * size.height()), size);
  };
  const auto stride = static_cast<int>(std::ceil(std::max(11 / size.height(), 14 / size.width())));
  for (int row = 0; row < rows_; row += stride)
    canvas.text({plot.left() - nameWidth(), cell(row, 0).top(), nameWidth() - 5, size.height()},
                Qt::AlignRight | Qt::AlignVCenter, data_.rowNames[row], canvas.colours.muted, 10);
  for (int column = 0; column < columns_; column += stride)
    canvas.text(
        {cell(0, column).center().x() - stride * size.width() / 2, plot.bottom() + 2, stride * size.width(), 14},
        Qt::AlignCenter, data_.columnNames[column], canvas.colours.muted, 10);
  // A digit is about two thirds as wide as the font is high, and the longest count must fit in its cell.
  const auto digits = static_cast<double>(QString::number(std::llround(largest_)).size());
  const int pixels = std::min(size.height() < 18 ? 10 : 12, static_cast<int>(1.5 * size.width() / digits));
  for (int at = 0; stride == 1 && at < rows_ * columns_; ++at) {
    const double count = data_.values.at(at);
    if (count > 0)
      canvas.text(cell(at / columns_, at % columns_), Qt::AlignCenter, QString::number(std::llround(count)),
                  count > 0.6 * largest_ ? canvas.colours.panel : canvas.colours.text, std::max(pixels, 6));
  }
}

void MatrixFigure::paintBody(const Canvas& canvas, const QRectF& body) const {
  const QRectF plot = plotOf(body);
  if (plot.width() < 10 || plot.height() < 10) return;
  constexpr int mostCells = 256;  // A larger matrix is sampled.
  QImage image(std::min(columns_, mostCells), std::min(rows_, mostCells), QImage::Format_RGB32);
  const QSizeF size(plot.width() / image.width(), plot.height() / image.height());
  const bool asShapes = image.width() * image.height() <= 1024;
  canvas.painter.setRenderHint(QPainter::Antialiasing, false);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const QColor colour = colourFor(
          valueAt(int64_t{y} * rows_ / image.height(), int64_t{x} * columns_ / image.width()), canvas.colours);
      if (asShapes)
        canvas.painter.fillRect(QRectF(plot.topLeft() + QPointF(x * size.width(), y * size.height()), size), colour);
      else
        image.setPixel(x, y, colour.rgb());
    }
  }
  if (!asShapes) canvas.image(plot, image);
  canvas.painter.setPen(canvas.colours.line);
  canvas.painter.drawRect(plot);
  if (!data_.rowNames.isEmpty()) paintCounts(canvas, plot);
  canvas.axisTitles(QRectF(QPointF(plot.left() - 18 - nameWidth(), body.top()), body.bottomRight()), plot,
                    data_.columnLabel, data_.rowLabel);
}

std::optional<QPoint> MatrixFigure::cellAt(const QRectF& body, QPointF at) const {
  const QRectF plot = plotOf(body);
  if (!plot.contains(at)) return std::nullopt;
  return QPoint(std::min(columns_ - 1, static_cast<int>((at.x() - plot.left()) / plot.width() * columns_)),
                std::min(rows_ - 1, static_cast<int>((at.y() - plot.top()) / plot.height() * rows_)));
}

QString MatrixFigure::readOut(const QRectF& body, QPointF at) const {
  const std::optional<QPoint> cell = cellAt(body, at);
  if (!cell) return {};
  const int row = cell->y();
  const int column = cell->x();
  return QString("%1 at %2, %3")
      .arg(shortNumber(valueAt(row, column)), data_.rowNames.value(row, QString::number(row)),
           data_.columnNames.value(column, QString::number(column)));
}

std::string MatrixFigure::csv() const {
  std::string text = csvCell(data_.rowLabel.toStdString());
  for (int column = 0; column < columns_; ++column)
    text += "," + csvCell(data_.columnNames.value(column, QString::number(column)).toStdString());
  for (int row = 0; row < rows_; ++row) {
    text += "\n" + csvCell(data_.rowNames.value(row, QString::number(row)).toStdString());
    for (int column = 0; column < columns_; ++column) text += "," + csvNumber(valueAt(row, column));
  }
  return text + "\n";
}

}  // namespace kiln::ui
