#pragma once

#include "engine/compile/schedule.h"

namespace kiln {

/// Where each value of a schedule lives. Values whose lifetimes do not overlap share a slot.
struct MemoryPlan {
  struct Slot {
    int64_t bytes;
    std::shared_ptr<Node> leaf;  ///< The constant or variable whose own buffer this is; null for a temporary.
  };

  std::vector<Slot> slots;
  std::vector<int> slotOf;  ///< By value.

  [[nodiscard]] int64_t totalBytes() const;
};

/// The last roots of the schedule are the new values of `updated`. Each is written straight into its variable
/// when nothing reads the old value later; for the others, a final copy is added to the schedule.
MemoryPlan planMemory(Schedule& schedule, const std::vector<std::shared_ptr<Node>>& updated);

}  // namespace kiln
