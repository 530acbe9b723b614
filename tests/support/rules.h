#pragma once

#include "engine/models/logic_ca/model/rule.h"

namespace kiln::test {

/// A small rule in which about half of the gates have a random operation.
logic_ca::Rule randomRule(int channels, Boundary boundary, uint32_t seed);

}  // namespace kiln::test
