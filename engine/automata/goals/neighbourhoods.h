#pragma once

#include <optional>
#include <vector>

#include "engine/automata/goal.h"

namespace kiln::automata {

/// What one-step examples show of a rule. A neighbourhood is the 3×3 cells around one, in all channels.
struct NeighbourhoodSurvey {
  int64_t shown = 0;         ///< Different neighbourhoods with a scored target.
  int64_t contradicted = 0;  ///< Those among them that have both targets.
  /// Two cells of the cases with one neighbourhood and different targets, if any have.
  std::pair<int64_t, int64_t> contradiction{};
  /// A 3×3 board for each neighbourhood of the training cases. Its centre alone is scored, on the commoner target.
  Cases boards;
};

/// Nothing where the channels or the different neighbourhoods are too many to list.
std::optional<NeighbourhoodSurvey> surveyNeighbourhoods(const Cases& cases, Boundary boundary,
                                                        const std::vector<bool>& isForTraining);

}  // namespace kiln::automata
