#pragma once

#include <QImage>

#include "engine/tensor/array.h"
#include "ui/plots/canvas.h"

namespace kiln::ui {

/// What the values of cells stand for.
enum class Look : uint8_t {
  Colours,  ///< Grey for one channel, and red, green and blue for three.
  Signed,   ///< Scaled to the largest.
  Errors,   ///< From 0 for right to 1 for wrong.
};

/// A pixel for each of [channels, height, width] cells, or for a sample of very many. NaN has a colour of its own.
QImage cellImage(const Array& cells, Look look = Look::Colours, const Colours& colours = Colours::paper());

/// As shapes in a vector export, unless there are too many.
void paintCells(const Canvas& canvas, const QRectF& place, const QImage& cells);

}  // namespace kiln::ui
