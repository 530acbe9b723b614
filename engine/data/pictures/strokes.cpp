#include "engine/data/pictures/strokes.h"

#include <cmath>

#include "engine/base/numbers.h"

namespace kiln::data {
namespace {

struct Segment {
  Point from;
  Point to;

  [[nodiscard]] double distanceTo(Point point) const {
    const Point whole{to.x - from.x, to.y - from.y};
    const Point own{point.x - from.x, point.y - from.y};
    const double along =
        std::clamp((own.x * whole.x + own.y * whole.y) / (whole.x * whole.x + whole.y * whole.y + 1e-12), 0.0, 1.0);
    return std::hypot(own.x - along * whole.x, own.y - along * whole.y);
  }
};

/// Each stroke starts with one of no length, so that a dot has one.
std::vector<Segment> segmentsOf(const std::vector<Stroke>& strokes) {
  std::vector<Segment> segments;
  for (const Stroke& stroke : strokes) {
    for (size_t at = 0; at < stroke.size(); ++at) segments.push_back({stroke[at == 0 ? 0 : at - 1], stroke[at]});
  }
  return segments;
}

void fitStrokes(std::vector<Stroke>& strokes, const Pen& pen, PictureSize size) {
  constexpr double mostEnlarged = 4;
  Point least{INFINITY, INFINITY};
  Point most{-INFINITY, -INFINITY};
  Point moment{0, 0};
  double mass = 0;
  for (const auto& [from, to] : segmentsOf(strokes)) {
    least = {std::min(least.x, to.x), std::min(least.y, to.y)};
    most = {std::max(most.x, to.x), std::max(most.y, to.y)};
    const double weight = std::hypot(to.x - from.x, to.y - from.y) + 1e-6;
    moment = {moment.x + weight * (from.x + to.x) / 2, moment.y + weight * (from.y + to.y) / 2};
    mass += weight;
  }
  const double span = std::max({most.x - least.x, most.y - least.y, 1e-6});
  const double scale = std::min(mostEnlarged, std::max(pen.extent - 2 * pen.radius, 1.0) / span);
  for (Stroke& stroke : strokes) {
    for (Point& point : stroke)
      point = {size.width / 2.0 + scale * (point.x - moment.x / mass),
               size.height / 2.0 + scale * (point.y - moment.y / mass)};
  }
}

}  // namespace

Pen::Pen(const Schema& schema)
    : ground(schema.drawing ? schema.drawing->ground : 0),
      ink(ground < 128 ? 255 : 0),
      extent(schema.drawing ? schema.drawing->extent : std::max(schema.picture.width, schema.picture.height)),
      radius(std::max(0.6, extent / 16)) {}

Cases drawnPicture(const Schema& schema, std::vector<Stroke> strokes, bool fits) {
  const Pen pen(schema);
  if (fits && schema.drawing) fitStrokes(strokes, pen, schema.picture);
  const std::vector<Segment> segments = segmentsOf(strokes);
  Cases cases{.channels = countOf(schema.channels), .picture = schema.picture};
  std::vector<uint8_t> pixels;
  for (int y = 0; y < schema.picture.height; ++y) {
    for (int x = 0; x < schema.picture.width; ++x) {
      double nearest = INFINITY;
      for (const Segment& segment : segments) nearest = std::min(nearest, segment.distanceTo({x + 0.5, y + 0.5}));
      const double cover = std::clamp(pen.radius + 0.5 - nearest, 0.0, 1.0);
      pixels.insert(pixels.end(), cases.channels,
                    static_cast<uint8_t>(std::lround(pen.ground + cover * (pen.ink - pen.ground))));
    }
  }
  cases.setPixels(std::move(pixels));
  return cases;
}

}  // namespace kiln::data
