#pragma once

#include "engine/models/logic_ca/mend/trace.h"

namespace kiln::logic_ca {

struct Mended {
  Rule rule;
  int patches = 0;
  int gates = 0;  ///< How many now do more than pass a wire on.
};

/// Corrects the last wrong values of a hard circuit with gates that it does not use.
///
/// A patch is a tree of AND gates that recognises some wrong cells at the last step. It enters
/// through the spare input of gates that only pass a wire on, and flips that wire. It never changes an earlier state or
/// makes a cell worse, so patches add up. Values that no patch can reach stay wrong.
Mended mend(const Rule& rule, const Cases& cases);

}  // namespace kiln::logic_ca
