#pragma once

#include <QImage>

#include "engine/tensor/array.h"
#include "ui/plots/figure.h"
#include "ui/plots/scale.h"

namespace kiln::ui {

/// Amplitudes over two axes, in viridis. Row 0 is at the bottom.
class HeatMap final : public Figure {
 public:
  struct Axis {
    QString label;
    double first;  ///< The middle of the first cell.
    double spacing;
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

  [[nodiscard]] const Data& data() const { return data_; }
  [[nodiscard]] std::string csv() const override;
  [[nodiscard]] QString readOut(const QRectF& body, QPointF at) const override;

 private:
  [[nodiscard]] std::vector<Key> legend(const Colours& colours) const override;
  void paintBody(const Canvas& canvas, const QRectF& body) const override;
  [[nodiscard]] QRectF plotOf(const QRectF& body) const;

  Data data_;
  double largest_;
  QImage image_;
};

}  // namespace kiln::ui
