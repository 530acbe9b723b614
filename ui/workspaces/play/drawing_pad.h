#pragma once

#include <QWidget>

#include "engine/data/pictures/strokes.h"

namespace kiln::ui {

/// Takes strokes for a model of pictures. Without a pointer, the arrows move the pen and Space lowers and lifts it.
class DrawingPad final : public QWidget {
  Q_OBJECT

 public:
  DrawingPad();

  /// The strokes stay, unless the picture's size changes.
  void setSchema(const data::Schema& schema);
  void clear();
  [[nodiscard]] const std::vector<data::Stroke>& strokes() const { return strokes_; }
  /// The part of the widget that stands for the picture.
  [[nodiscard]] QRectF sheet() const;

 Q_SIGNALS:
  void changed();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  [[nodiscard]] QPointF pixelAt(QPointF position) const;
  void lowerPen();
  void movePen(QPointF pixel);

  QSize size_{1, 1};
  data::Pen pen_{data::Schema()};
  std::vector<data::Stroke> strokes_;
  QPointF place_;
  bool isDown_ = false;
  bool showsPen_ = false;
};

}  // namespace kiln::ui
