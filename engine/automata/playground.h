#pragma once

#include <deque>

#include "engine/automata/simulate.h"
#include "engine/circuit/life_rule.h"
#include "engine/circuit/simulator.h"
#include "engine/models/logic_ca/model/settings.h"

namespace kiln::logic_ca {

struct PlaySetup {
  Grid grid{1, 64, 64};
  double fireRate = 1;
  Start start = Start::Random;
  bool withSoft = false;
  std::optional<LifeRule> truth{};  ///< A rule to run beside the learned one.
};

/// One moment of play: all that the next depends on.
struct World {
  std::shared_ptr<const Rule> rule;
  PlaySetup setup;
  int step = 0;
  BitPlanes hard{0, 0};
  BitPlanes dead{0, 0};   ///< Cells that are held at 0.
  BitPlanes truth{0, 0};  ///< One plane, with or without a true rule.
  Array soft{};           ///< [channels, 1, height, width], or empty.

  /// The hard state's shown channels, [channels, height, width], cropped about the middle to at most `side` cells.
  [[nodiscard]] Array shown(int side) const;
};

enum class Brush : uint8_t { Paint, Erase, HoldDead };

/// A rule on a grid of its own, to be stepped both ways and meddled with.
/// Methods throw InputError, and change nothing, if the grid would be too large.
class Playground {
 public:
  static constexpr int stepsBack = 256;

  /// The device runs the soft automaton.
  Playground(Device device, int threads);

  /// It has no rule until `restart` or `adopt`.
  [[nodiscard]] const World& world() const { return world_; }
  void restart(std::shared_ptr<const Rule> rule, const PlaySetup& setup);
  void adopt(World world);
  /// Keeps the cells, unless the channels or the size change.
  void change(std::shared_ptr<const Rule> rule, const PlaySetup& setup);

  /// On all channels of a rectangle, which may reach past the edge. Painting and erasing also release cells.
  void brush(Brush brush, int left, int top, int width, int height);
  void releaseAll();
  /// Replaces the middle of the grid by cells for the first channels, and zeros for the others.
  void stamp(const Array& cells);

  void advance();
  /// False when the history has run out.
  bool back();

 private:
  void setCell(int64_t cell, int channel, bool alive);
  void remember();
  void prepare();
  void compute();

  Device device_;
  ThreadPool pool_;
  World world_;
  bool edited_ = false;
  uint32_t restarts_ = 0;
  std::deque<World> keyframes_;  // Stepping on from one gives every step before the next.
  std::shared_ptr<const Rule> preparedRule_;
  std::optional<LifeRule> preparedTruth_;
  std::optional<Simulator> hard_;
  std::optional<Simulator> truth_;
  std::optional<SoftStepper> soft_;
};

}  // namespace kiln::logic_ca
