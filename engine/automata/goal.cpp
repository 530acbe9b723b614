#include "engine/automata/goal.h"

#include <algorithm>
#include <bit>

#include "engine/base/numbers.h"

namespace kiln::automata {
namespace {

BitPlanes gridsAt(const BitPlanes& all, int64_t cellsEach, std::span<const int> places) {
  BitPlanes some(all.planes(), cellsEach * std::ssize(places));
  for (int plane = 0; plane < all.planes(); ++plane) {
    for (int64_t item = 0; item < std::ssize(places); ++item) {
      for (int64_t cell = 0; cell < cellsEach; ++cell) {
        if (all.get(plane, places[item] * cellsEach + cell)) some.set(plane, item * cellsEach + cell);
      }
    }
  }
  return some;
}

}  // namespace

int64_t Cases::scoredValues() const {
  return scored ? scored->differences(BitPlanes(wanted.planes(), wanted.cells())) : wanted.planes() * wanted.cells();
}

int64_t Cases::wrongValues(const State& reached) const {
  if (!scored && reached.isBits()) return reached.bits().differences(wanted);
  const BitPlanes bits = reached.rounded(wanted.planes());
  if (!scored) return bits.differences(wanted);
  int64_t wrong = 0;
  for (int channel = 0; channel < wanted.planes(); ++channel) {
    for (int64_t i = 0; i < wanted.words(); ++i)
      wrong += std::popcount((bits.plane(channel)[i] ^ wanted.plane(channel)[i]) & scored->plane(channel)[i]);
  }
  return wrong;
}

Cases Cases::subset(std::span<const int> places) const {
  const int64_t cellsEach = int64_t{grid.height} * grid.width;
  Cases some{{countOf(places), grid.height, grid.width, grid.boundary},
             gridsAt(start, cellsEach, places),
             steps,
             gridsAt(wanted, cellsEach, places)};
  if (scored) some.scored = gridsAt(*scored, cellsEach, places);
  return some;
}

Grid Goal::trainingGrid() const { return {1, task().height, task().width, task().boundary}; }

Lesson Goal::lesson(const Tensor& start, const RandomKey& /*key*/) const {
  return {start, expandDims(constant(patternOn(task().height, task().width).value()), 1)};
}

double Goal::scoredPerCase() const { return static_cast<double>(channels() * trainingGrid().cells()); }

double Goal::updatesPerCase() const { return task().fireRate * static_cast<double>(trainingGrid().cells()); }

Grid Goal::judgedGrid() const {
  const int least = trueRule() ? 16 : 1;
  return {1, std::max(task().height, least), std::max(task().width, least), task().boundary};
}

Oracle::Oracle(const Goal& goal, const Grid& grid) : steps_(goal.task().steps), wanted_(goal.channels(), grid.cells()) {
  if (const std::optional<LifeRule> rule = goal.trueRule()) {
    trueRule_.emplace(grid).load(rule->netlist());
    return;
  }
  const BitPlanes pattern(goal.patternOn(grid.height, grid.width).value());
  wanted_ = gridsAt(pattern, pattern.cells(), std::vector<int>(grid.batch, 0));
}

const BitPlanes& Oracle::targetOf(const State& start) {
  if (!trueRule_) return wanted_;
  wanted_ = start.rounded(1);
  for (int step = 0; step < steps_; ++step) trueRule_->step(wanted_);
  return wanted_;
}

State targetFor(const Goal& goal, const Grid& grid, const State& start) {
  if (goal.palette().ground) return State(goal.patternOn(grid.height, grid.width).value());
  return State(Oracle(goal, grid).targetOf(start));
}

}  // namespace kiln::automata
