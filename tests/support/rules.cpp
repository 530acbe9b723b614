#include "tests/support/rules.h"

#include "engine/models/logic_ca/model/settings.h"

namespace kiln::test {

logic_ca::Rule randomRule(int channels, Boundary boundary, uint32_t seed) {
  logic_ca::Rule rule;
  rule.boundary = boundary;
  rule.wiring = std::make_shared<logic_ca::Wiring>(
      logic_ca::makeWiring({.channels = channels,
                            .kernels = 2,
                            .update = {8 * channels, 8 * channels, 4 * channels, 2 * channels, channels}},
                           seed));
  rule.setLogits(passThroughLogits(rule.wiring->gateCount(), 5));
  Random random(seed, 1);
  for (int gate = 0; gate < rule.wiring->gateCount(); ++gate) {
    if (random.below(2) == 0) rule.decide(gate, std::array{1, 2, 6, 6, 7, 9, 9, 12, 14}.at(random.below(9)), 5);
  }
  return rule;
}

}  // namespace kiln::test
