#pragma once

#include <array>
#include <map>
#include <unordered_map>
#include <vector>

#include "engine/base/error.h"

namespace kiln {

/// Reduced ordered binary decision diagrams: equal functions are the same node. Nodes 0 and 1 are false and true.
class DecisionDiagram {
 public:
  struct TooLarge : Error {
    TooLarge() : Error("the decision diagram is too large") {}
  };

  uint32_t variable(uint32_t index) { return node(index, 0, 1); }
  /// XOR or AND. Throws TooLarge beyond a few million nodes.
  uint32_t join(bool isXor, uint32_t a, uint32_t b);
  /// The function with a variable fixed. None before that variable may be left in it.
  [[nodiscard]] uint32_t given(uint32_t function, uint32_t index, bool value) const {
    return nodes_[function].variable == index ? nodes_[function].branches.at(value ? 1 : 0) : function;
  }

 private:
  struct Node {
    uint32_t variable;
    std::array<uint32_t, 2> branches;
  };
  uint32_t node(uint32_t variable, uint32_t low, uint32_t high);

  std::vector<Node> nodes_{2, {UINT32_MAX, {}}};
  std::unordered_map<uint64_t, uint32_t> known_;
  std::unordered_map<uint64_t, uint32_t> joined_;
};

}  // namespace kiln
