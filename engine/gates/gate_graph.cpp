#include "engine/gates/gate_graph.h"

#include <algorithm>

namespace kiln {

std::vector<uint8_t> hardOperations(const Array& logits) {
  std::vector<uint8_t> operations(logits.shape()[0]);
  const float* row = logits.floats().data();
  for (uint8_t& operation : operations) {
    // Most gates pass an input through, and the search below then finds nothing to change.
    operation = passA;
    float largest = row[passA];
    for (int k = 0; k < gateOperations; ++k) {
      if (row[k] < largest || (row[k] == largest && k >= operation)) continue;
      largest = row[k];
      operation = static_cast<uint8_t>(k);
    }
    row += gateOperations;
  }
  return operations;
}

int activeGates(std::span<const uint8_t> operations) {
  return static_cast<int>(
      std::ranges::count_if(operations, [](int operation) { return operation != passA && operation != passB; }));
}

}  // namespace kiln
