#include "engine/automata/evaluator.h"
#include "engine/automata/trials.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/rules.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

using automata::State;

/// An automaton of floats that has no gates: each cell moves halfway to a checkerboard.
struct Relaxation final : automata::Automaton {
  struct Halver final : automata::Stepper {
    explicit Halver(int gridWidth) : width(gridWidth) {}
    void step(State& state, std::span<const uint64_t> fire) override {
      for (int64_t cell = 0; cell < state.cells(); ++cell) {
        const bool fires = fire.empty() || (fire[cell / 64] >> (cell % 64) & 1) != 0;
        const auto wanted = static_cast<float>((cell / width + cell % width) % 2);
        if (fires) state.set(0, cell, 0.4F * state.at(0, cell) + 0.6F * wanted);
      }
    }
    int width;
  };

  [[nodiscard]] int channels() const override { return 1; }
  [[nodiscard]] bool isDiscrete() const override { return false; }
  [[nodiscard]] std::unique_ptr<automata::Stepper> stepper(const Grid& grid, int /*wanted*/,
                                                           const automata::Workplace& /*place*/) const override {
    return std::make_unique<Halver>(grid.width);
  }
};

}  // namespace

class AnyAutomatonTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void floatsArePlayedAndRewound() {
    automata::Playground playground(sharedDevice("cpu"), 1);
    playground.restart(std::make_shared<Relaxation>(), {.grid = {1, 4, 4}, .start = automata::Start::Zero});
    playground.advance();
    playground.advance();
    QCOMPARE(playground.world().state.at(0, 1), 0.84F);
    QVERIFY(playground.back());
    QCOMPARE(playground.world().shown(4).floats()[1], 0.6F);
    QCOMPARE(recordFilm(playground.world(), 3, sharedDevice("cpu")).frames.at(1).floats()[1], 0.84F);
  }

  void floatsAreSimulatedJudgedAndTried() {
    const auto rule = std::make_shared<Relaxation>();
    QCOMPARE(rule->run(sharedDevice("cpu"), Array({DType::F32, {1, 1, 2, 2}}), {2}).floats()[2], 0.84F);
    const auto goal = makeGoal(smallCheckerboard().automaton);
    QVERIFY(automata::Evaluator(goal, 1, 1)(*rule, sharedDevice("cpu"), 1).solved);
    const automata::TrialResult damaged = runTrial(automata::Trial::Damage, rule, goal);
    QVERIFY(damaged.wrongShare.at(damaged.events.at(0).first) > 0);
    QCOMPARE(damaged.wrongShare.back(), 0);
  }
};

KILN_SUITE(AnyAutomatonTest);

}  // namespace kiln::test

#include "any_automaton_test.moc"
