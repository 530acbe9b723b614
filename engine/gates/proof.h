#pragma once

#include <stop_token>

#include "engine/automata/goal.h"
#include "engine/circuit/bit_planes.h"
#include "engine/gates/gate_automaton.h"

namespace kiln {

struct Proof {
  enum class Outcome : uint8_t { Proved, Refuted, Undecided };
  Outcome outcome;
  std::string text;
  BitPlanes start{0, 0};  ///< If refuted: a start of the task's grid on which the rule fails.
};

/// Only a synchronous goal with a target for every random start has anything to prove.
bool canProve(const automata::Goal& goal);

/// Whether a synchronous pattern with one start stays is decided by running it until its state repeats.
bool canProveStaying(const automata::Goal& goal);
Proof proveStaying(const GateAutomaton& automaton, const automata::Goal& goal);

/// Decides whether the hard circuit is at the target after the task's steps, from every start on the task's grid.
Proof prove(const Netlist& netlist, const automata::Goal& goal, double seconds, const std::stop_token& stop = {});

}  // namespace kiln
