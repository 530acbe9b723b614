#pragma once

#include "engine/circuit/netlist.h"

namespace kiln {

/// A netlist with the same outputs on every input, as far as they can affect the `wanted` ones (see
/// `NetlistBuilder::finish`). Nodes that simulation cannot tell apart are merged where SAT proves them equal, and the
/// result is proved equal to the original; if that proof is too hard, the original is returned.
Netlist shrunk(const Netlist& netlist, int wanted);

/// Whether these outputs of two netlists with the same inputs are proved equal.
bool provedEqual(const Netlist& first, const Netlist& second, const std::vector<int>& outputs);

}  // namespace kiln
