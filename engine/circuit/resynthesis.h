#pragma once

#include "engine/circuit/netlist.h"

namespace kiln {

/// A circuit that reads at most ten inputs is rebuilt from its truth table, as a decision diagram, if that takes fewer
/// gates. Learned one-channel rules are often several times their needed size. Any other comes back as it is.
Netlist resynthesised(Netlist netlist);

}  // namespace kiln
