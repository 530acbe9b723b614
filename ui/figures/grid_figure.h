#pragma once

#include "engine/automata/palette.h"
#include "engine/tensor/array.h"
#include "ui/plots/figure.h"

namespace kiln::ui {

/// Grids side by side, with sharp cells: grey for one channel, and red, green and blue for three.
class GridFigure final : public Figure {
 public:
  struct Panel {
    QString name;
    Array cells;  ///< [channels, height, width]
    QString note{};
    automata::Palette palette{};  ///< If it has entries, the channels are the bits of their numbers.
  };

  /// With a target panel, cells of later panels that differ from it by more than ½ are marked. Its NaNs are not scored.
  GridFigure(QString title, std::vector<Panel> panels, std::optional<size_t> targetPanel = {},
             std::vector<Array> frames = {})
      : Figure(std::move(title)), panels_(std::move(panels)), targetPanel_(targetPanel), frames_(std::move(frames)) {}

  [[nodiscard]] std::span<const Array> frames() const override { return frames_; }

  [[nodiscard]] const std::vector<Panel>& panels() const { return panels_; }
  [[nodiscard]] QRectF placeOf(const QRectF& body, size_t panel) const;
  /// The column and row under a point, which may lie outside the grid.
  [[nodiscard]] QPoint cellAt(const QRectF& body, size_t panel, QPointF at) const;

  [[nodiscard]] std::string csv() const override;
  [[nodiscard]] QString readOut(const QRectF& body, QPointF at) const override;

 private:
  void paintBody(const Canvas& canvas, const QRectF& body) const override;

  std::vector<Panel> panels_;
  std::optional<size_t> targetPanel_;
  std::vector<Array> frames_;
};

/// A few of a film's frames in a row, early ones closer together. All of them go into a GIF.
FigurePtr filmStrip(const QString& title, const std::vector<int>& steps, std::vector<Array> frames);

void paintCells(QPainter& painter, const QRectF& place, const Array& cells);

/// How many values differ by more than ½.
int64_t countErrors(const Array& cells, const Array& target);

}  // namespace kiln::ui
