#pragma once

#include "engine/models/logic_ca/model/settings.h"
#include "tests/support/plain.h"

namespace kiln::test {

/// The rollout op, one cell and one gate at a time.
Plain plainRollout(const logic_ca::Wiring& wiring, Boundary boundary, int steps, const Plain& coefficients,
                   const Plain& start, const Plain* fire);

}  // namespace kiln::test
