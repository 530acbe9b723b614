#pragma once

#include "engine/automata/goal.h"

namespace kiln::automata {

/// What became of states that were left to run.
struct Lasting {
  int64_t mostWrong = 0;  ///< The wrong values of the worst step.
  int period = 0;         ///< If not 0, the whole state came back after so many steps, so nothing new can ever happen.
};

/// Runs states on for at most so many steps, against what the cases want. Synchronous ones stop once they repeat.
Lasting watchStates(State& state, Stepper& stepper, const Cases& cases, int steps, double fireRate, Random& random);

/// Clears a square in each grid, centred on a cell that the cases want inked, and cropped at the edges.
void cutHolesInInk(State& state, const Cases& cases, int side, Random& random);

}  // namespace kiln::automata
