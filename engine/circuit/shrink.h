#pragma once

#include <stop_token>

#include "engine/circuit/netlist.h"

namespace kiln {

/// How long shrinking may take, and who may watch or end it.
struct Effort {
  double seconds = 30;
  std::stop_token stop{};
  std::function<void(double share)>
      progress{};  ///< The share of the time that is used. It is called often, on the working thread.
};

struct Shrunk {
  Netlist netlist;
  bool isComplete;  ///< If not, the time ran out or a stop was asked for, and this is the original.
};

/// A netlist with the same outputs on every input, as far as they can affect the `wanted` ones (see
/// `NetlistBuilder::finish`). Nodes that simulation cannot tell apart are merged where SAT proves them equal, and the
/// result is proved equal to the original; if that proof is too hard, the original is returned.
Shrunk shrink(const Netlist& netlist, int wanted, const Effort& effort = {});

/// Whether these outputs of two netlists with the same inputs are proved equal.
bool provedEqual(const Netlist& first, const Netlist& second, const std::vector<int>& outputs,
                 const std::function<bool()>& stopped = {});

}  // namespace kiln
