#pragma once

#include "engine/automata/goal.h"
#include "engine/automata/playground.h"

namespace kiln::automata {

/// The paper's tests of how a rule holds up outside its training.
enum class Trial : uint8_t { WiderGrid, LongerRun, Asynchronous, Hole, Damage };

struct Film {
  std::vector<int> steps;
  std::vector<Array> frames;  ///< As `World::shown` gives them.

  void add(const World& world, int side) {
    steps.push_back(world.step);
    frames.push_back(world.shown(side));
  }
};

struct TrialResult {
  std::vector<double> wrongShare;  ///< Of the scored values, at each step from 0.
  std::vector<std::pair<int, std::string>> events;
  Film film;
  bool passed = false;
  std::string verdict;  ///< A sentence.
};

/// The setup in which a goal's rule was trained. A rule that draws no pattern gets a larger grid.
PlaySetup playSetupOf(const Goal& goal);

/// Whether the goal says what is right on starts and grids other than its own, as trials need.
bool hasTrials(const Goal& goal);

/// A trial that plays in a playground, a step at a time.
class TrialRun {
 public:
  /// Restarts the playground's rule. Throws Error unless the goal has trials.
  TrialRun(Trial trial, const std::shared_ptr<const Goal>& goal, Playground& playground);

  /// False once the result is complete.
  bool advance();
  [[nodiscard]] int steps() const { return steps_; }
  [[nodiscard]] const TrialResult& result() const { return result_; }

 private:
  void meddle();
  void measure();
  void judge();

  Trial trial_;
  Playground& playground_;
  int trainedSteps_;
  int horizon_;
  int steps_;
  Random random_{1};
  TrialResult result_;
};

/// A world and the steps after it.
Film recordFilm(const World& world, int steps, Device& device);

}  // namespace kiln::automata
