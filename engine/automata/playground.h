#pragma once

#include <deque>

#include "engine/automata/automaton.h"
#include "engine/circuit/life_rule.h"
#include "engine/circuit/simulator.h"

namespace kiln::automata {

struct PlaySetup {
  Grid grid{1, 64, 64};
  double fireRate = 1;
  Start start = Start::Random;
  bool withSoft = false;
  std::optional<LifeRule> truth{};  ///< A rule to run beside the learned one.
  double degrees = 0;               ///< How far a rule that can turn is turned, clockwise.
};

/// One moment of play: all that the next depends on.
struct World {
  std::shared_ptr<const Automaton> rule;
  PlaySetup setup;
  int step = 0;
  State state{};
  BitPlanes dead{0, 0};         ///< Cells that are held at 0.
  BitPlanes truth{0, 0};        ///< One plane, with or without a true rule.
  std::optional<State> soft{};  ///< Of the rule's soft form, if it has one and the setup asks for it.

  /// How the state looks, as `pictureOf` gives it.
  [[nodiscard]] Array shown(int side) const { return pictureOf(*rule, state, setup.grid, side); }
};

enum class Brush : uint8_t { Paint, Erase, HoldDead };

/// A rule on a grid of its own, to be stepped both ways and meddled with.
/// Methods throw InputError, and change nothing, if the grid would be too large.
class Playground {
 public:
  static constexpr int stepsBack = 256;

  /// The device runs automata that are not discrete.
  Playground(Device device, int threads);

  /// It has no rule until `restart` or `adopt`.
  [[nodiscard]] const World& world() const { return world_; }
  void restart(std::shared_ptr<const Automaton> rule, const PlaySetup& setup);
  void adopt(World world);
  /// Keeps the cells, unless the channels or the size change.
  void change(std::shared_ptr<const Automaton> rule, const PlaySetup& setup);

  /// On all channels of a rectangle, which may reach past the edge. Painting and erasing also release cells.
  /// Where the rule plants seeds, painting puts one in the middle.
  void brush(Brush brush, int left, int top, int width, int height);
  void releaseAll();
  /// Replaces the middle of the grid by cells for the first channels, and zeros for the others.
  void stamp(const Array& cells);

  void advance();
  /// False when the history has run out.
  bool back();

 private:
  void setCell(int64_t cell, int channel, bool alive);
  void plant(int x, int y);
  void remember();
  void prepare();
  void compute();

  Device device_;
  ThreadPool pool_;
  World world_;
  bool edited_ = false;
  uint32_t restarts_ = 0;
  std::deque<World> keyframes_;  // Stepping on from one gives every step before the next.
  std::shared_ptr<const Automaton> preparedRule_;
  std::shared_ptr<const Automaton> turnedRule_;
  double preparedDegrees_ = 0;
  std::optional<LifeRule> preparedTruth_;
  std::optional<Grid> preparedGrid_;
  std::unique_ptr<Stepper> stepper_;
  std::unique_ptr<Stepper> softStepper_;
  std::optional<Simulator> truth_;
};

}  // namespace kiln::automata
