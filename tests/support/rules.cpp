#include "tests/support/rules.h"

#include "engine/models/logic_ca/model/settings.h"
#include "tests/support/devices.h"

namespace kiln::test {

logic_ca::Rule randomRule(int channels, Boundary boundary, uint32_t seed, int wideLayers) {
  std::vector<int> update(wideLayers, 8 * channels);
  update.insert(update.end(), {4 * channels, 2 * channels, channels});
  logic_ca::Rule rule;
  rule.boundary = boundary;
  rule.wiring = std::make_shared<logic_ca::Wiring>(
      logic_ca::makeWiring({.channels = channels, .kernels = 2, .update = update}, seed));
  rule.setLogits(passThroughLogits(rule.wiring->gateCount(), 5));
  Random random(seed, 1);
  for (int gate = 0; gate < rule.wiring->gateCount(); ++gate) {
    if (random.below(2) == 0) rule.decide(gate, std::array{1, 2, 6, 6, 7, 9, 9, 12, 14}.at(random.below(9)), 5);
  }
  return rule;
}

Path storedRuleFile(const std::string& name) {
  return KILN_SOURCE_DIR "/tests/fixtures/rules/" + name + ".safetensors";
}

std::shared_ptr<const logic_ca::Rule> storedRule(const std::string& name) {
  return std::make_shared<logic_ca::Rule>(logic_ca::Rule::fromFile(TensorFile::read(storedRuleFile(name))));
}

automata::TrialResult runTrial(automata::Trial trial, const std::shared_ptr<const automata::Automaton>& rule,
                               const std::shared_ptr<const automata::Goal>& goal) {
  automata::Playground playground(sharedDevice("cpu"), 1);
  playground.restart(rule, {});
  automata::TrialRun run(trial, goal, playground);
  while (run.advance()) continue;
  return run.result();
}

}  // namespace kiln::test
