#include "ui/plots/cell_image.h"

namespace kiln::ui {
namespace {

QRgb plainColour(std::span<const float> values, int64_t cell, int64_t cells) {
  const auto level = [&](int64_t channel) {
    const float value = values[(channel * cells + cell) % std::ssize(values)];
    return std::isnan(value) ? 0 : qRound(255 * std::clamp(value, 0.F, 1.F));
  };
  return qRgb(level(0), level(1), level(2));
}

}  // namespace

QImage cellImage(const Array& cells, Look look, const Colours& colours) {
  const std::span<const float> values = cells.floats();
  const int64_t height = cells.shape()[1];
  const int64_t width = cells.shape()[2];
  const double largest = look == Look::Signed ? std::max(std::ranges::max(values), -std::ranges::min(values)) : 1;
  const auto colourAt = [&](int64_t cell) {
    if (std::isnan(values[cell])) return qRgb(0x5b, 0x7f, 0xa6);
    if (look == Look::Signed) return signedColour(values[cell] / largest, colours).rgb();
    if (look == Look::Colours) return plainColour(values, cell, width * height);
    return mixed(colours.ground, colourOf(Hue::Vermilion, colours), std::clamp(values[cell], 0.F, 1.F)).rgb();
  };
  QImage image(QSize(static_cast<int>(width), static_cast<int>(height)).boundedTo({512, 512}), QImage::Format_RGB32);
  for (int y = 0; y < image.height(); ++y) {
    auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
    for (int x = 0; x < image.width(); ++x)
      line[x] = colourAt(y * height / image.height() * width + x * width / image.width());
  }
  return image;
}

void paintCells(const Canvas& canvas, const QRectF& place, const QImage& cells) {
  constexpr int mostShapes = 96 * 96;
  if (!canvas.isVector || cells.width() * cells.height() > mostShapes) {
    canvas.image(place, cells);
    return;
  }
  // Runs of one colour are one shape, and each reaches under the next row, so that an SVG or PDF shows no seams.
  const double side = place.width() / cells.width();
  for (int y = 0; y < cells.height(); ++y) {
    for (int x = 0, end = 0; x < cells.width(); x = end) {
      for (end = x + 1; end < cells.width() && cells.pixel(end, y) == cells.pixel(x, y);) ++end;
      const QRectF run(place.topLeft() + side * QPointF(x, y), QSizeF((end - x + 0.5) * side, 1.5 * side));
      canvas.painter.fillRect(run & place, cells.pixelColor(x, y));
    }
  }
}

}  // namespace kiln::ui
