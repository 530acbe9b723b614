#pragma once

#include <deque>

#include "engine/automata/automaton.h"
#include "engine/automata/goal.h"
#include "engine/circuit/life_rule.h"
#include "engine/circuit/simulator.h"

namespace kiln::automata {

struct PlaySetup {
  Grid grid{1, 64, 64};
  double fireRate = 1;
  Start start = Start::Random;
  bool withSoft = false;
  std::optional<LifeRule> truth{};     ///< A rule to run beside the learned one.
  double degrees = 0;                  ///< How far a rule that can turn is turned, clockwise.
  std::shared_ptr<const Goal> goal{};  ///< If it has a pattern, the world is compared with that.
  int loopAt = 0;                      ///< If not 0, a world that runs by itself starts again at this step.

  bool operator==(const PlaySetup&) const = default;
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

  std::shared_ptr<const State> target{};  ///< The scored channels of the goal's pattern, on this grid.
  int firstStep = 0;                      ///< The steps that can be gone back and forth to.
  int lastStep = 0;

  /// The cells with a scored value that is off by more than a quarter. Nothing without a target, or when it is turned.
  [[nodiscard]] std::optional<int64_t> wrongCells() const;
  /// How the state looks, as `pictureOf` gives it.
  [[nodiscard]] Array shown(int side) const { return pictureOf(*rule, state, setup.grid, side); }
};

enum class Brush : uint8_t { Paint, Erase, HoldDead };

/// A rule on a grid of its own, to be stepped both ways and meddled with.
/// Methods throw InputError, and change nothing, if the grid would be too large.
class Playground {
 public:
  static constexpr int stepsBack = 256;

  /// The device runs automata that are not discrete, and must outlive it.
  Playground(Device& device, int threads);

  /// It has no rule until `restart` or `adopt`.
  [[nodiscard]] const World& world() const { return world_; }
  void restart(std::shared_ptr<const Automaton> rule, const PlaySetup& setup);
  void adopt(World world);
  /// Keeps the cells, unless the channels or the size change.
  void change(std::shared_ptr<const Automaton> rule, const PlaySetup& setup);

  /// On all channels of a rectangle, which may reach past the edge. Painting and erasing also release cells.
  /// Where the rule plants seeds, painting puts one in the middle.
  void brush(Brush brush, int left, int top, int width, int height);
  /// Where the rule plants seeds, adds one. Any other rule starts again from a seed there.
  void seed(int x, int y);
  void releaseAll();
  /// Replaces a part of the grid by cells for the first channels, and zeros for the others. They lie around the middle
  /// of the grid, or as nearly around a cell as fits.
  void stamp(const Array& cells, std::optional<std::array<int, 2>> around = std::nullopt);

  /// Marks the present moment, before an edit, for `undo` to return to.
  void beginStroke();
  void undo() { exchange(undone_, redone_); }
  void redo() { exchange(redone_, undone_); }

  /// Forgets any later steps.
  void advance();
  /// Goes to a step of the history, or as near as it reaches.
  void seek(int step);
  /// False when the history has run out.
  bool back();

 private:
  void setCell(int64_t cell, int channel, bool alive);
  void plant(int x, int y);
  void exchange(std::deque<World>& from, std::deque<World>& to);
  void markEdited();
  void remember();
  void prepare();
  void compute();

  Device& device_;
  ThreadPool pool_;
  World world_;
  bool edited_ = false;
  uint32_t restarts_ = 0;
  std::deque<World> keyframes_;  // Stepping on from one gives every step before the next.
  std::deque<World> undone_;
  std::deque<World> redone_;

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
