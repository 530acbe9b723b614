#pragma once

#include "engine/automata/goal.h"

/// What the task of any automaton takes from its goal.
namespace kiln::automata {

/// Gives it the boundary, steps, fire rate, scored channels and scene.
void setUpFor(Automaton& automaton, const Goal& goal);

/// The baselines of the loss, the name of the score, and the notes.
TaskInfo infoFor(const Goal& goal, const Automaton& automaton, const TrainSettings& train);

/// The goal's settings, with the grid that its user knows: that of the examples, if it has any.
Settings shownSettings(const Goal& goal);

}  // namespace kiln::automata
