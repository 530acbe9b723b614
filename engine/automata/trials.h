#pragma once

#include "engine/automata/goal.h"
#include "engine/automata/playground.h"

namespace kiln::automata {

/// The paper's tests of how a rule holds up outside its training.
enum class Trial : uint8_t { WiderGrid, LongerRun, Asynchronous, Hole, Damage };

struct Film {
  std::vector<int> steps;
  std::vector<Array> frames;  ///< As `World::shown` gives them.
};

struct TrialResult {
  std::vector<double> wrongShare;  ///< Of the scored values, at each step from 0.
  std::vector<std::pair<int, std::string>> events;
  Film film;
};

/// The setup in which a goal's rule was trained. A rule that draws no pattern gets a larger grid.
PlaySetup playSetupOf(const Goal& goal);

/// Whether the goal says what is right on starts and grids other than its own, as trials need.
bool hasTrials(const Goal& goal);

TrialResult runTrial(Trial trial, const std::shared_ptr<const Automaton>& rule, const Goal& goal, Device device);

/// A world and the steps after it.
Film recordFilm(const World& world, int steps, Device device);

}  // namespace kiln::automata
