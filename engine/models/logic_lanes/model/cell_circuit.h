#pragma once

#include "engine/circuit/netlist.h"
#include "engine/models/logic_lanes/model/stacks.h"

namespace kiln::logic_lanes {

/// One step of a cell: the learned stacks, inside the fixed gates that make a picture stay and heal.
///
/// The side flags spread from the seed, and along rows and columns into any hole. They tell a cell which neighbours
/// are its parents. It takes a new state only while both are born, so it can only ever take the state that it had.
Netlist cellCircuit(const Stack& state, const Stack& picture, int shown);

/// The seed has its four side flags. Its shown channels are set only so that it can be seen.
std::vector<uint8_t> seedCell(int channels, int shown);

}  // namespace kiln::logic_lanes
