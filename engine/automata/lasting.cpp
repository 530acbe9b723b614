#include "engine/automata/lasting.h"

#include <algorithm>

#include "engine/base/numbers.h"

namespace kiln::automata {

Lasting watchStates(State& state, Stepper& stepper, const Cases& cases, int steps, double fireRate, Random& random) {
  constexpr int longestPeriod = 64;
  Lasting lasting{cases.wrongValues(state)};
  State kept = state;
  for (int step = 0, age = 1, keptFor = 1; step < steps; ++step, ++age) {
    stepper.step(state, BitPlanes::random(1, cases.grid.cells(), fireRate, random).plane(0));
    lasting.mostWrong = std::max(lasting.mostWrong, cases.wrongValues(state));
    if (fireRate < 1) continue;
    if (state == kept) return {lasting.mostWrong, age};
    if (age < keptFor) continue;
    kept = state;
    age = 0;
    keptFor = std::min(2 * keptFor, longestPeriod);
  }
  return lasting;
}

void cutHolesInInk(State& state, const Cases& cases, int side, Random& random) {
  const Grid& grid = cases.grid;
  std::vector<int> ink;
  for (int cell = 0; cell < grid.height * grid.width; ++cell) {
    bool isInked = false;
    for (int plane = 0; plane < cases.wanted.planes(); ++plane) isInked = isInked || cases.wanted.get(plane, cell);
    if (isInked) ink.push_back(cell);
  }
  BitPlanes holes(1, grid.cells());
  for (int64_t item = 0; item < grid.batch && !ink.empty(); ++item) {
    const int middle = ink[random.below(countOf(ink))];
    const int top = middle / grid.width - side / 2;
    const int left = middle % grid.width - side / 2;
    for (int y = std::max(top, 0); y < std::min(top + side, grid.height); ++y) {
      for (int x = std::max(left, 0); x < std::min(left + side, grid.width); ++x)
        holes.set(0, (item * grid.height + y) * grid.width + x);
    }
  }
  state.clear(holes);
}

}  // namespace kiln::automata
