#include "engine/automata/goals/picture.h"
#include "engine/circuit/hard_steps.h"
#include "engine/circuit/life_rule.h"
#include "engine/circuit/resynthesis.h"
#include "engine/circuit/simulator.h"
#include "engine/models/logic_ca/model/rule.h"
#include "engine/models/logic_ca/model/settings.h"
#include "tests/support/devices.h"
#include "tests/support/plain_rollout.h"
#include "tests/support/suite.h"

namespace kiln::test {

using namespace automata;
using namespace logic_ca;

class CircuitTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void randomCircuitsEqualThePlainRollout_data() { addDeviceRows(); }
  void randomCircuitsEqualThePlainRollout() {
    QFETCH(QString, device);
    int lively = 0;
    for (uint32_t seed = 0; seed < 40; ++seed) {
      Random random(seed);
      Rule rule;
      rule.wiring = std::make_shared<Wiring>(makeWiring(
          {.channels = 3, .kernels = 2, .perceive = {8, 4}, .update = {14, 7, 3}, .wiring = WiringStyle::Random},
          seed));
      rule.setLogits(randomArray({rule.wiring->gateCount(), 16}, random));
      const Grid grid{1 + random.below(2), 1 + random.below(9), 1 + random.below(seed % 2 == 0 ? 5 : 140),
                      seed % 4 < 2 ? Boundary::Zero : Boundary::Periodic};
      const int wanted = 1 + random.below(3);
      BitPlanes state = makeStart(Start::Random, 3, grid, random);
      const BitPlanes fire = BitPlanes::random(3, grid.cells(), seed % 3 == 0 ? 0.6 : 1, random);
      const Plain masks(Array({3, grid.cells()}, fire.toFloats(3)));
      const Plain states = plainRollout(
          *rule.wiring, grid.boundary, 3, Plain(sharedDevice("cpu").eval(hardCoefficients(constant(rule.logits)))),
          Plain(Array({3, grid.batch, grid.height, grid.width}, state.toFloats(3))), &masks);
      std::vector<Tensor> inputs{constant(state.packed())};
      if (seed % 3 == 0) inputs.push_back(constant(fire.packed()));
      state =
          BitPlanes(sharedDevice(device).eval(makeOp<HardSteps>(inputs, rule.netlist(wanted), grid, 3)), grid.cells());
      const std::vector<float> actual = state.toFloats(wanted);
      QVERIFY2(std::equal(actual.begin(), actual.end(), states.values.end() - 3 * grid.cells()),
               qPrintable(QString::number(seed)));
      lively += std::ranges::min(actual) != std::ranges::max(actual) ? 1 : 0;
    }
    QVERIFY(lively > 25);
  }

  void theBuilderFoldsAndMerges() {
    NetlistBuilder builder(2);
    const Signal a = Netlist::input(0, 0);
    const Signal b = Netlist::input(0, 1);
    QCOMPARE(builder.add(passB, a, b), b);
    QCOMPARE(builder.add(6, a, a ^ 1U), 1U);
    QCOMPARE(builder.add(14, b, a), builder.add(1, a, b) ^ 1U);
    const std::vector<Signal> outputs{builder.add(1, a, b), builder.add(6, a, b)};
    QCOMPARE(builder.finish(outputs, 2).gates.size(), 2);
    QCOMPARE(builder.finish(outputs, 1).gates.size(), 1);
  }

  void resynthesisShrinksAndKeepsTheFunction() {
    int shrunk = 0;
    for (uint32_t seed = 0; seed < 30; ++seed) {
      Random random(seed);
      NetlistBuilder builder(1);
      std::vector<Signal> signals;
      for (uint32_t j = 0; j < 3 + seed % 7; ++j) signals.push_back(Netlist::input(0, static_cast<int>(j)));
      const auto any = [&] { return signals[random.below(static_cast<int>(signals.size()))]; };
      for (int i = 0; i < 200; ++i)
        signals.push_back(builder.add(6, signals.back(), builder.add(random.below(16), any(), any())));
      const Netlist original = builder.finish({signals.back()}, 1);
      const Netlist rebuilt = resynthesised(original);
      shrunk += rebuilt.gates.size() < original.gates.size() ? 1 : 0;
      std::vector<BitPlanes> outcomes;
      for (const Netlist* netlist : {&original, &rebuilt}) {
        Simulator simulator(everyBoardGrid);
        simulator.load(*netlist);
        simulator.step(outcomes.emplace_back(everyBoard()));
      }
      QVERIFY(outcomes[0] == outcomes[1]);
    }
    QVERIFY(shrunk > 15);
  }

  void lifeRulesReadAndRun() {
    const std::optional<LifeRule> life = LifeRule::parse("B3/S23");
    for (const char* same : {"23/3", "s23/b3", " Life "}) QVERIFY(life && LifeRule::parse(same) == life);
    for (const char* bad : {"B3", "B9/S23", "B3/23", "x/y"}) QVERIFY(!LifeRule::parse(bad));
    const auto glider = [](int offset) {
      BitPlanes cells(1, 100);
      for (const int cell : {1, 12, 20, 21, 22}) cells.set(0, cell + offset);
      return cells;
    };
    BitPlanes state = glider(0);
    Simulator simulator({1, 10, 10, Boundary::Periodic});
    QVERIFY(LifeRule::of(life->netlist()) == life && life->text() == "B3/S23");
    QVERIFY(!LifeRule::of({1, {}, {Netlist::input(0, 0)}}));
    simulator.load(life->netlist());
    for (int step = 1; step <= 40; ++step) {
      simulator.step(state);
      if (step == 4) QCOMPARE(state.differences(glider(11)), 0);
    }
    QCOMPARE(state.differences(glider(0)), 0);
  }

  void aLargeGridIsSharedAmongThreadsAndAgreesAcrossDevices() {
    const Grid grid{1, 1001, 1031, Boundary::Periodic};
    Random random(1);
    const Tensor last = makeOp<HardSteps>({constant(BitPlanes::random(1, grid.cells(), 0.5, random).packed())},
                                          LifeRule::parse("Life")->netlist(), grid, 4);
    Device cpu = newDevice("cpu");
    Program program = cpu.compile({last});
    for (int run = 0; run < 2000 && cpu.counters().helpedTasks == 0; ++run) program.run();
    QVERIFY(cpu.counters().helpedTasks > 0);
    QVERIFY(program.output() == sharedDevice(deviceNames().back()).eval(last));
  }

  void randomBitsHaveTheirProbability() {
    Random random(1);
    const BitPlanes bits = BitPlanes::random(1, 100'001, 0.6, random);
    QVERIFY(std::abs(bits.differences(BitPlanes(1, 100'001)) - 60'000) < 600);
  }
};

KILN_SUITE(CircuitTest);

}  // namespace kiln::test

#include "circuit_test.moc"
