#pragma once

#include <QWidget>

#include "engine/tensor/array.h"

class QButtonGroup;
class QLineEdit;
class QSpinBox;

namespace kiln::ui {

class Segments;

/// A brush, a fill and a text stamp, with their size and their ink.
class PaintTools final : public QWidget {
  Q_OBJECT

 public:
  PaintTools();

  void offerColours(bool offered);
  /// A stroke of the brush that begins on the ink's own colour erases.
  void begin(Array& cells, QPoint cell);
  void drag(Array& cells, QPoint from, QPoint to) const;

 private:
  enum Tool : uint8_t { Brush, Fill, Text };

  void stampText(Array& cells, QPoint middle) const;
  void showTool();

  Segments* tool_;
  QButtonGroup* inks_;  // By the bits of red, green and blue.
  QSpinBox* brushSize_;
  QSpinBox* textSize_;
  QLineEdit* text_;
  int strokeInk_ = 0;
};

}  // namespace kiln::ui
