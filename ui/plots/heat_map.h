#pragma once

#include <QImage>

#include "engine/tensor/array.h"
#include "ui/plots/figure.h"

namespace kiln::ui {

/// Amplitudes over two axes, in viridis. Row 0 is at the bottom.
class HeatMap final : public Figure {
 public:
  struct Axis {
    QString label;
    double first;  ///< The middle of the first cell.
    double spacing;

    [[nodiscard]] Range rangeOf(int cells) const { return {first - spacing / 2, first + (cells - 0.5) * spacing}; }
    /// In cells, from the edge of the first.
    [[nodiscard]] double cellAt(double value) const { return (value - first) / spacing + 0.5; }
  };
  struct Data {
    QString title;
    Array values;  ///< [rows, columns]
    Axis x;
    Axis y;
    bool decibels = false;
    bool square = false;
    std::vector<QPointF> peaks{};
  };

  explicit HeatMap(Data data);

  [[nodiscard]] const Data& data() const { return *data_; }
  [[nodiscard]] std::string csv() const override;
  [[nodiscard]] QString readOut(const QRectF& body, QPointF at) const override;
  [[nodiscard]] std::optional<PlotFrame> axes(const QRectF& body) const override { return frame(body); }
  [[nodiscard]] Freedoms freedoms() const override { return {.annotations = !data_->peaks.empty()}; }
  [[nodiscard]] FigurePtr framed(const Framing& framing) const override;

 private:
  void paintBody(const Canvas& canvas, const QRectF& body) const override;
  void paintCells(const Canvas& canvas, const PlotFrame& axes) const;
  void paintColourBar(const Canvas& canvas, const QRectF& plot) const;
  [[nodiscard]] PlotFrame frame(const QRectF& body) const;

  std::shared_ptr<const Data> data_;
  Framing framing_;
  double largest_;
  QImage image_;
};

}  // namespace kiln::ui
