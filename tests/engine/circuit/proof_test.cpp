#include "engine/gates/proof.h"

#include <QTest>

#include "engine/automata/goals/picture.h"
#include "engine/circuit/life_rule.h"
#include "engine/circuit/shrink.h"
#include "engine/circuit/simulator.h"
#include "engine/export/circuit.h"
#include "engine/models/model_file.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/rules.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

using namespace logic_ca;
using Outcome = Proof::Outcome;

Signal allOf(NetlistBuilder& builder, const std::vector<Signal>& signals) {
  Signal all = 1;
  for (const Signal signal : signals) all = builder.join(false, all, signal);
  return all;
}

int64_t wrongAfter(const Netlist& netlist, const automata::Goal& goal, BitPlanes state) {
  Simulator simulator(goal.trainingGrid());
  simulator.load(netlist);
  for (int step = 0; step < goal.task().steps; ++step) simulator.step(state);
  return state.differences(BitPlanes(goal.patternOn(goal.task().height, goal.task().width).value_or(Array())));
}

/// Each cell becomes the opposite of the one above it, or in the top row of the one to its left. Channel 1 becomes 1,
/// and so shows where the edge is. The flaw flips a cell that sees one particular pattern in the other channels, which
/// never change.
Netlist checkerboardRule(bool flawed) {
  NetlistBuilder builder(6);
  const auto in = Netlist::input;
  const Signal colour = builder.choose(in(1, 1), in(0, 1) ^ 1U, builder.join(false, in(1, 3), in(0, 3) ^ 1U));
  std::vector<Signal> watched;
  for (int at = 0; at < 4 * neighbourhood; ++at)
    watched.push_back(in(2 + at / neighbourhood, at % neighbourhood) ^ (at % 5 == 0 ? 1U : 0U));
  return builder.finish({builder.join(true, colour, flawed ? allOf(builder, watched) : 0), 1, in(2, centre),
                         in(3, centre), in(4, centre), in(5, centre)},
                        1);
}

}  // namespace

class ProofTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void equalAndConstantNodesAreMerged() {
    NetlistBuilder builder(3);
    std::vector<Signal> inputs = builder.netlist().ownInputs();
    const Signal forward = allOf(builder, inputs);
    std::ranges::reverse(inputs);
    const Signal backward = allOf(builder, inputs);
    const Signal never = builder.join(true, forward, backward);
    const Netlist original = builder.finish({builder.join(true, inputs[26], never), forward, backward}, 3);
    // No random input makes the long AND true, and yet it must stay.
    QCOMPARE(shrink(original, 3).netlist.gates.size(), 26);
    QCOMPARE(shrink(original, 1).netlist.gates.size(), 0);
    QCOMPARE(shrink(original, 1).netlist.liveOutputs(1), std::vector{0});
    QVERIFY(provedEqual(original, shrink(original, 3).netlist, {0, 1, 2}));
    QVERIFY(!provedEqual(original, builder.finish({inputs[26], 0, 0}, 3), {0, 1}));
  }

  void shrunkRulesComputeTheSame() {
    size_t saved = 0;
    for (uint32_t seed = 1; seed <= 30; ++seed) {
      const Netlist wired = randomRule(4, Boundary::Zero, seed).wiredNetlist(4);
      const Netlist small = shrink(wired, 4).netlist;
      saved += wired.gates.size() - small.gates.size();
      Random random(seed);
      std::vector<uint64_t> inputs(wired.firstGate());
      std::generate(inputs.begin() + 1, inputs.end(), [&] { return random.word(); });
      for (int output = 0; output < 4; ++output)
        QCOMPARE(wordOf(small.evaluate(inputs), small.outputs[output]),
                 wordOf(wired.evaluate(inputs), wired.outputs[output]));
    }
    QVERIFY(saved > 30);
  }

  void shrinkingEndsWhenItIsStoppedOrOutOfTime() {
    const Netlist wired = randomRule(4, Boundary::Zero, 1).wiredNetlist(4);
    QVERIFY(shrink(wired, 4).isComplete);
    std::stop_source stop;
    stop.request_stop();
    for (const Effort& effort : {Effort{.seconds = 0}, Effort{.stop = stop.get_token()}}) {
      const Shrunk cut = shrink(wired, 4, effort);
      QVERIFY(!cut.isComplete && cut.netlist.gates.size() == wired.gates.size());
    }
  }

  void aRightRuleIsProvedAndARareFlawFound() {
    QCOMPARE(prove(checkerboardRule(false), *goalWith({"task.square=1", "task.steps=32"}), 100).outcome,
             Outcome::Proved);

    // On 3×3, the flaw takes all 36 bits of four channels to be just so.
    const auto tiny = goalWith({"task.square=1", "task.steps=32", "task.width=3", "task.height=3"});
    const Netlist flawed = checkerboardRule(true);
    Random random(1);
    for (int i = 0; i < 200; ++i) QCOMPARE(wrongAfter(flawed, *tiny, BitPlanes::random(6, 9, 0.5, random)), 0);
    const Proof proof = prove(flawed, *tiny, 100);
    QCOMPARE(proof.outcome, Outcome::Refuted);
    QVERIFY(wrongAfter(flawed, *tiny, proof.start) > 0);

    const auto hurried = goalWith({"task.square=1", "task.steps=3", "task.width=3", "task.height=3"});
    QCOMPARE(prove(checkerboardRule(false), *hurried, 100).outcome, Outcome::Refuted);
  }

  void lifeIsProvedAgainstItsRule() {
    const auto follow = [](const std::string& rule) {
      return goalWith({"task.kind=life", "task.width=4", "task.height=4", "task.steps=2", "task.rule=" + rule});
    };
    const Netlist life = shrink(LifeRule::parse("B3/S23").value_or(LifeRule{}).netlist(), 1).netlist;
    QCOMPARE(prove(life, *follow("B3/S23"), 100).outcome, Outcome::Proved);
    QCOMPARE(prove(life, *follow("B38/S23"), 100).outcome, Outcome::Refuted);
  }

  void itSaysWhenItCannotDecide() {
    std::stop_source stop;
    stop.request_stop();
    VERIFY_CONTAINS(prove(checkerboardRule(false), *goalWith({}), 100, stop.get_token()).text.c_str(), "cancelled");
    const Proof hurried = prove(checkerboardRule(false), *goalWith({}), 0);
    QCOMPARE(hurried.outcome, Outcome::Undecided);
    VERIFY_CONTAINS(hurried.text.c_str(), "Neither a proof nor a failing start");
  }

  void aLogicarsCircuitOpens() {
    VERIFY_CONTAINS(messageOf<InputError>([] { readModel(writeScratchFile("other.json", "{}")); }),
                    "is not a Logicars circuit");
    SKIP_WITHOUT_REFERENCE();
    const Circuit circuit =
        circuitIn(readModel(referenceFolder() / "data/logicars/checkerboard_model.json"), sharedDevice("cpu"), true);
    QCOMPARE(circuit.totalGates, 3040);
    QCOMPARE(circuit.activeGates, 145);
    Random random(1);
    QCOMPARE(wrongAfter(circuit.netlist, *goalWith({}), BitPlanes::random(8, 256, 0.5, random)), 0);
  }
};

KILN_SUITE(ProofTest);

}  // namespace kiln::test

#include "proof_test.moc"
