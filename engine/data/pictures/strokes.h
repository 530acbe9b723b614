#pragma once

#include "engine/data/schema.h"

namespace kiln::data {

/// In a picture's pixels, from its upper left corner.
struct Point {
  double x;
  double y;
};
using Stroke = std::vector<Point>;

/// What suits the pictures that a model was trained on.
struct Pen {
  explicit Pen(const Schema& schema);

  int ground;
  int ink;
  double extent;
  double radius;
};

/// One case for a model of pictures. With `fits`, and if the training pictures were of one thing on a plain ground, the
/// strokes get their extent, and the centre of the ink moves to the middle. resources/web/pad.js is its twin.
Cases drawnPicture(const Schema& schema, std::vector<Stroke> strokes, bool fits);

}  // namespace kiln::data
