#include "engine/models/neural_ca/training/sheets.h"

#include <fmt/format.h>

#include "engine/automata/preview.h"

namespace kiln::neural_ca {
namespace {

SheetProbe::Sheet hiddenChannels(const Rule& rule, const automata::Goal& goal, Device& device, uint32_t seed) {
  automata::Showcase showcase = makeShowcase(goal, &rule, seed);
  const Grid& grid = showcase.grid;
  const auto stepper = rule.stepper(grid, rule.channels(), {device});
  for (int step = 0; step < showcase.fire.planes(); ++step) stepper->step(showcase.start, showcase.fire.plane(step));
  SheetProbe::Sheet sheet{fmt::format("Hidden channels at step {}", showcase.fire.planes())};
  for (int channel = rule.scoredChannels; channel < rule.channels(); ++channel) {
    const auto values = showcase.start.values().floats().subspan(channel * grid.cells(), grid.cells());
    sheet.pictures.push_back(
        {std::to_string(channel), Array({1, grid.height, grid.width}, {values.begin(), values.end()})});
  }
  return sheet;
}

SheetProbe::Sheet poolSheet(const Rule& rule, const Pool& pool) {
  constexpr int mostShown = 24;
  SheetProbe::Sheet sheet{fmt::format("The pool: {} of its {} states", std::min(mostShown, pool.size()), pool.size())};
  for (int index = 0; index < std::min(mostShown, pool.size()); ++index)
    sheet.pictures.push_back({"", rule.palette.decoded(pool.firstChannels(index, rule.scoredChannels))});
  return sheet;
}

}  // namespace

std::shared_ptr<const SheetProbe> probeSheets(const Rule& rule, const automata::Goal& goal, const Pool* pool,
                                              Device& device, uint32_t seed) {
  auto probe = std::make_shared<SheetProbe>();
  if (rule.channels() > rule.scoredChannels) probe->sheets.push_back(hiddenChannels(rule, goal, device, seed));
  if (pool && !pool->isFresh()) probe->sheets.push_back(poolSheet(rule, *pool));
  return probe;
}

}  // namespace kiln::neural_ca
