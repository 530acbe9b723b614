#pragma once

#include "engine/automata/playground.h"

namespace kiln::logic_ca {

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

/// The setup in which a task's rule was trained. A Life-like rule gets a larger grid.
PlaySetup playSetupOf(const TaskSettings& task);

TrialResult runTrial(Trial trial, const std::shared_ptr<const Rule>& rule, const TaskSettings& task, Device device);

/// A world and the steps after it.
Film recordFilm(const World& world, int steps, Device device);

}  // namespace kiln::logic_ca
