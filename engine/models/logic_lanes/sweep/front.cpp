#include "engine/models/logic_lanes/sweep/front.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace kiln::logic_lanes {

Front::Front(int height, int width)
    : cells(static_cast<size_t>(height) * width),
      parents(cells.size(), {none, none}),
      children(cells.size(), {none, none, none, none}),
      flags({DType::F32, {sideFlags, places()}}) {
  const auto offsetOf = [&](int cell) { return std::array{cell % width - width / 2, cell / width - height / 2}; };
  const auto distanceOf = [&](int cell) { return std::abs(offsetOf(cell)[0]) + std::abs(offsetOf(cell)[1]); };
  std::iota(cells.begin(), cells.end(), 0);
  std::ranges::stable_sort(cells, {}, distanceOf);

  std::vector<int> placeOf(cells.size());
  for (int place = 0; place < places(); ++place) {
    const int cell = cells[place];
    placeOf[cell] = place;
    if (distanceOf(cell) > rings()) ringStarts.push_back(place);
    for (int axis = 0; axis < 2; ++axis) {
      const int offset = offsetOf(cell).at(axis);
      flags.floats()[2 * axis * places() + place] = offset <= 0 ? 1 : 0;
      flags.floats()[(2 * axis + 1) * places() + place] = offset >= 0 ? 1 : 0;
      if (offset == 0) continue;
      const int stride = axis == 0 ? 1 : width;
      const int parent = placeOf[offset > 0 ? cell - stride : cell + stride];
      parents[place].at(axis) = parent;
      children[parent].at(2 * axis + (offset > 0 ? 1 : 0)) = place;
    }
  }
  ringStarts.push_back(places());
}

}  // namespace kiln::logic_lanes
