#pragma once

#include <stop_token>

#include "engine/circuit/bit_planes.h"
#include "engine/models/logic_ca/model/rule.h"
#include "engine/models/logic_ca/model/settings.h"

namespace kiln::logic_ca {

struct Proof {
  enum class Outcome : uint8_t { Proved, Refuted, Undecided };
  Outcome outcome;
  std::string text;
  BitPlanes start{0, 0};  ///< If refuted: a start of the task's grid on which the rule fails.
};

/// Only a synchronous task with a random start has anything to prove.
bool canProve(const TaskSettings& task);

/// Decides whether the hard circuit is at the target after the task's steps, from every start on the task's grid.
Proof prove(const Netlist& netlist, const TaskSettings& task, double seconds, const std::stop_token& stop = {});

}  // namespace kiln::logic_ca
