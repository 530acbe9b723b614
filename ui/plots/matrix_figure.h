#pragma once

#include <QImage>
#include <QStringList>

#include "ui/plots/figure.h"

namespace kiln::ui {

/// A matrix with row 0 at the top: blue above 0 and vermilion below. With names, it is a table of counts.
class MatrixFigure final : public Figure {
 public:
  struct Data {
    QString title;
    Array values;  ///< [rows, columns]
    QString rowLabel;
    QString columnLabel;
    QStringList rowNames{};
    QStringList columnNames{};
  };

  explicit MatrixFigure(Data data);
  [[nodiscard]] const Data& data() const { return data_; }
  /// The column and the row under a point.
  [[nodiscard]] std::optional<QPoint> cellAt(const QRectF& body, QPointF at) const;
  [[nodiscard]] std::string csv() const override;
  [[nodiscard]] QString readOut(const QRectF& body, QPointF at) const override;

 private:
  [[nodiscard]] std::vector<Key> legend(const Colours& colours) const override;
  void paintBody(const Canvas& canvas, const QRectF& body) const override;
  void paintCounts(const Canvas& canvas, const QRectF& plot) const;
  [[nodiscard]] QRectF plotOf(const QRectF& body) const;
  [[nodiscard]] double nameWidth() const;
  [[nodiscard]] QColor colourFor(double value, const Colours& colours) const;
  [[nodiscard]] double valueAt(int64_t row, int64_t column) const { return data_.values.at(row * columns_ + column); }

  Data data_;
  int rows_, columns_;
  double largest_ = 0;
};

}  // namespace kiln::ui
