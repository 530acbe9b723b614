#include "engine/automata/showing.h"

#include <algorithm>
#include <cmath>

#include "engine/base/numbers.h"

namespace kiln::automata {
namespace {

constexpr int widestFrame = 256;

struct Box {
  int left;
  int top;
  int right;
  int bottom;
};

/// Around the cells that do not look like the grid's corner.
Box inkOf(const World& world) {
  const Grid& grid = world.setup.grid;
  const std::array<float, 3> ground = world.rule->colourOf(world.state, 0);
  const auto isNear = [](float a, float b) { return std::abs(a - b) < 0.1F; };
  Box ink{grid.width / 2, grid.height / 2, grid.width / 2, grid.height / 2};
  for (int cell = 0; cell < grid.height * grid.width; ++cell) {
    if (std::ranges::equal(world.rule->colourOf(world.state, cell), ground, isNear)) continue;
    const int x = cell % grid.width;
    const int y = cell / grid.width;
    ink = {std::min(ink.left, x), std::min(ink.top, y), std::max(ink.right, x), std::max(ink.bottom, y)};
  }
  return ink;
}

/// Cells that update at random, or hold any colour, may flicker a little.
bool looksLike(const World& world, const Array& picture) {
  const Array now = world.shown(INT32_MAX);
  int64_t changed = 0;
  for (int64_t at = 0; at < now.size(); ++at)
    changed += std::abs(now.floats()[at] - picture.floats()[at]) <= 0.25F ? 0 : 1;
  const bool isExact = world.rule->isDiscrete() && world.setup.fireRate == 1;
  return changed <= (isExact ? 0 : now.size() / 200);
}

void advanceBy(Playground& playground, int steps) {
  for (int step = 0; step < steps; ++step) playground.advance();
}

/// Films so many steps in at most a hundred frames, or until the world looks like a picture.
void filmSteps(Film& film, Playground& playground, int steps, const Array* until = nullptr) {
  const auto stride = static_cast<int>(ceilDiv(steps, 100));
  for (int done = 0; done < steps; done += stride) {
    advanceBy(playground, std::min(stride, steps - done));
    film.add(playground.world(), widestFrame);
    if (until && film.frames.back() == *until) return;
  }
}

void addCues(Showreel& reel, int first, std::initializer_list<double> shares) {
  const int last = countOf(reel.film.frames) - 1;
  for (const double share : shares) {
    const int cue = first + static_cast<int>(std::lround(share * (last - first)));
    if (reel.cues.empty() || cue > reel.cues.back()) reel.cues.push_back(cue);
  }
}

}  // namespace

PlaySetup playSetupOf(const Automaton& rule) {
  const Automaton::Scene scene = rule.drawsPattern() ? *rule.scene : Automaton::Scene{64, 64, "random"};
  return {.grid = {1, scene.height, scene.width, rule.boundary},
          .fireRate = rule.fireRate,
          .start = scene.start == "seed"   ? Start::Seed
                   : scene.start == "zero" ? Start::Zero
                                           : Start::Random};
}

std::optional<Behaviour> observedBehaviour(const std::shared_ptr<const Automaton>& rule, Device& device) {
  if (!rule->drawsPattern()) return std::nullopt;
  Playground playground(device, 1);
  playground.restart(rule, playSetupOf(*rule));
  advanceBy(playground, rule->steps);
  const Array grown = playground.world().shown(INT32_MAX);
  for (const int steps : {1, 63, 192}) {
    advanceBy(playground, steps);
    if (!looksLike(playground.world(), grown)) return Behaviour::Grow;
  }
  Random random(1);
  biteOff(playground, random);
  advanceBy(playground, 3 * rule->steps);
  return looksLike(playground.world(), grown) ? Behaviour::Heal : Behaviour::Stay;
}

void biteOff(Playground& playground, Random& random) {
  const Box ink = inkOf(playground.world());
  const int width = ink.right - ink.left + 1;
  const int height = ink.bottom - ink.top + 1;
  const int side = std::max(1, std::min(width, height) / 3);
  const int left = ink.left + width * (random.below(2) == 0 ? 3 : 7) / 10 - side / 2;
  const int top = ink.top + height * (random.below(2) == 0 ? 3 : 7) / 10 - side / 2;
  playground.brush(Brush::Erase, left, top, side, side);
}

Showreel showreelOf(const std::shared_ptr<const Automaton>& rule, const PlaySetup& setup, Device& device) {
  const bool heals = observedBehaviour(rule, device) == Behaviour::Heal;
  Playground playground(device, 1);
  playground.restart(rule, setup);
  Showreel reel;
  reel.film.add(playground.world(), widestFrame);
  filmSteps(reel.film, playground, rule->drawsPattern() ? rule->steps : 80);
  if (!heals) {
    addCues(reel, 0, {0, 0.125, 0.25, 0.5, 0.75, 1});
    return reel;
  }
  addCues(reel, 0, {0, 0.2, 0.45, 1});
  const Array grown = reel.film.frames.back();
  filmSteps(reel.film, playground, std::max(4, rule->steps / 4));
  Random random(1);
  playground.advance();
  biteOff(playground, random);
  const int bitten = countOf(reel.film.frames);
  reel.film.add(playground.world(), widestFrame);
  filmSteps(reel.film, playground, rule->isDiscrete() ? 3 * rule->steps : rule->steps, &grown);
  addCues(reel, bitten, {0, 0.2, 0.5, 1});
  return reel;
}

}  // namespace kiln::automata
