#include "engine/circuit/decision_diagram.h"

#include <algorithm>

namespace kiln {

uint32_t DecisionDiagram::node(uint32_t variable, uint32_t low, uint32_t high) {
  if (low == high) return low;
  const auto [entry, added] = known_.try_emplace(uint64_t{variable} << 48 | uint64_t{low} << 24 | high, nodes_.size());
  if (added) nodes_.push_back({variable, {low, high}});
  return entry->second;
}

uint32_t DecisionDiagram::join(bool isXor, uint32_t a, uint32_t b) {
  if (a > b) std::swap(a, b);
  if (a == b) return isXor ? 0 : a;
  if (a == 0) return isXor ? b : 0;
  if (a == 1 && !isXor) return b;
  const uint64_t key = uint64_t{isXor} << 48 | uint64_t{a} << 24 | b;
  if (const auto found = joined_.find(key); found != joined_.end()) return found->second;
  if (joined_.size() > 4'000'000) throw TooLarge();
  const uint32_t top = std::min(nodes_[a].variable, nodes_[b].variable);
  const uint32_t low = join(isXor, given(a, top, false), given(b, top, false));
  return joined_[key] = node(top, low, join(isXor, given(a, top, true), given(b, top, true)));
}

}  // namespace kiln
