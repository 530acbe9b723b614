#pragma once

#include <QMouseEvent>

#include "ui/plots/figure.h"

namespace kiln::ui {

/// Turns the pointer and the keys into a framing of axes. Each method returns whether that has changed.
class Navigator {
 public:
  [[nodiscard]] Framing& framing() { return framing_; }
  [[nodiscard]] const Framing& framing() const { return framing_; }
  [[nodiscard]] bool isZoomed() const { return framing_.x || framing_.y; }
  /// The box that is being dragged out.
  [[nodiscard]] std::optional<QRectF> band() const;

  /// The left button drags out a box. With Shift it pans, as does the middle one.
  void press(const PlotFrame& axes, const QMouseEvent& event);
  bool move(QPointF at);
  bool release();
  /// What is at the point stays there. Over the labels of an axis, only that one zooms.
  bool zoom(const PlotFrame& axes, QPointF at, double factor);
  /// The arrows pan, + and − zoom, and 0 resets.
  bool key(const PlotFrame& axes, int key);
  bool reset();

 private:
  struct Drag {
    PlotFrame axes;
    QPointF from;
    QPointF to;
    bool pans;
  };

  /// The corners are in shares of the axes.
  bool show(const PlotFrame& axes, QPointF low, QPointF high);

  Framing framing_;
  std::optional<Drag> drag_;
};

}  // namespace kiln::ui
