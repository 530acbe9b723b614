#include "ui/workspaces/start/thumbnail.h"

#include "engine/runs/inputs.h"
#include "ui/figures/picture_sheets.h"
#include "ui/plots/cell_image.h"

namespace kiln::ui {
namespace {

constexpr int thumbnailSide = 160;

QImage emptyThumbnail() {
  QImage image(thumbnailSide, thumbnailSide, QImage::Format_ARGB32_Premultiplied);
  image.fill(QColor(128, 136, 150, 36));
  return image;
}

/// A picture in full colour has a wide margin, which is left out.
QImage pictureThumbnail(const Array& target, bool hasMargin) {
  QImage cells = cellImage(target);
  if (hasMargin)
    cells = cells.copy(
        cells.rect().marginsRemoved(QMargins(cells.width(), cells.height(), cells.width(), cells.height()) / 6));
  QImage image = emptyThumbnail();
  QRect place({}, cells.size().scaled(image.size(), Qt::KeepAspectRatio));
  place.moveCenter(image.rect().center());
  QPainter(&image).drawImage(place, cells);
  return image;
}

void paintCases(QPainter& painter, const data::Dataset& dataset) {
  constexpr double side = thumbnailSide;
  const data::Cases& cases = dataset.train.encoded;
  const auto colourFor = [&](int index) {
    const bool classes = dataset.schema.goal == data::Goal::Classify;
    return colourOf(hueAt(classes ? static_cast<size_t>(cases.targets[index]) : 0), Colours::of(true));
  };
  if (dataset.schema.encoding != data::Encoding::Scaled) {
    const double cell = side / cases.channels;
    for (int column = 0; column < std::min(cases.channels, cases.count()); ++column) {
      for (int bit = 0; bit < cases.channels; ++bit) {
        if (cases.series(column)[bit] > 0)
          painter.fillRect(QRectF(cell * column, cell * bit, cell - 2, cell - 2), colourFor(column));
      }
    }
  } else if (cases.longest() == 1) {
    for (int index = 0; index < cases.count(); ++index) {
      const QPointF at = QPointF(2.5 + cases.series(index).front(), 2.5 + cases.series(index).back()) * side / 5;
      painter.fillRect(QRectF(at, QSizeF(4, 4)), colourFor(index));
    }
  } else {
    const int lines = std::clamp(static_cast<int>(dataset.schema.classes.size()), 1, 3);
    for (int index = 0; index < lines; ++index) {
      const int steps = std::min(cases.length(index), 40);
      QPolygonF line;
      for (int step = 0; step < steps; ++step)
        line << QPointF(side * step / (steps - 1),
                        side / lines * (index + 0.5 - cases.series(index)[int64_t{step} * cases.channels] / 5));
      painter.setPen(QPen(colourFor(index), 4));
      painter.drawPolyline(line);
    }
  }
}

QImage lossThumbnail(const std::vector<float>& losses) {
  QImage image = emptyThumbnail();
  const auto [least, most] = std::ranges::minmax(losses);
  const size_t points = std::min<size_t>(losses.size(), 30);
  QPolygonF line;
  for (size_t point = 0; point < points && most > least; ++point) {
    const double height = (losses[point * losses.size() / points] - least) / (most - least);
    line << thumbnailSide *
                QPointF(0.1 + 0.8 * static_cast<double>(point) / static_cast<double>(points), 0.85 - 0.7 * height);
  }
  QPainter painter(&image);
  painter.setPen(QPen(colourOf(Hue::Blue, Colours::of(true)), 7));
  painter.drawPolyline(line);
  return image;
}

}  // namespace

QImage thumbnailOf(const Review& review) {
  if (review.target.size() > 0)
    return pictureThumbnail(review.target, review.material.goal->palette().ground.has_value());
  if (review.material.data && review.material.data->schema.isOfPictures())
    return pictureThumbnail(cellsOfPicture(review.material.data->train.raw, 0), false);
  QImage image = emptyThumbnail();
  QPainter painter(&image);
  if (review.material.data) paintCases(painter, *review.material.data);
  return image;
}

QImage thumbnailOf(const RunRecord& run) {
  if (!run.settings.empty() && !run.settings.contains("data.train"))
    return thumbnailOf(reviewExperiment(loadStoredExperiment(run.folder, {}, false)));
  return run.curves.contains("loss") ? lossThumbnail(run.curves.at("loss").values) : emptyThumbnail();
}

}  // namespace kiln::ui
