#include <QTest>

#include <cmath>

#include "engine/automata/objective.h"
#include "engine/automata/preview.h"
#include "engine/gates/gate_probes.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/plain.h"
#include "tests/support/rules.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

using namespace automata;
using namespace logic_ca;

/// The squared error of channel 0 of one start at one step.
double errorAt(const Plain& states, const Array& target, int64_t step, int64_t item) {
  double total = 0;
  for (int cell = 0; cell < 36; ++cell)
    total += std::pow(states[{step, 0, item, cell / 6, cell % 6}] - target.at(cell), 2);
  return total;
}

int64_t wrongValues(const Array& state, const Array& target, int64_t starts) {
  int64_t wrong = 0;
  for (int64_t at = 0; at < starts * target.size(); ++at) wrong += int{state.at(at) != target.at(at % target.size())};
  return wrong;
}

}  // namespace

class RecipesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void fourParameterFormsGiveEachRowItsProbability_data() { addDeviceRows(); }
  void fourParameterFormsGiveEachRowItsProbability() {
    QFETCH(QString, device);
    Random random(1);
    const Array parameters = randomArray({50, 4}, random, -1.4F, 1.4F);
    for (const GateForm form : {GateForm::Sigmoid, GateForm::Sine}) {
      const Tensor logits = gateLogits(form, constant(parameters));
      const Plain c(sharedDevice(device).eval(softCoefficients(logits)));
      for (int at = 0; at < 200; ++at) {
        const int gate = at / 4, a = at % 4 / 2, b = at % 2;
        const double theta = parameters.at(at);
        const double expected = form == GateForm::Sine ? 0.5 + 0.5 * std::sin(theta) : 1 / (1 + std::exp(-theta));
        QVERIFY(std::abs(c[{gate, 0}] + a * c[{gate, 1}] + b * c[{gate, 2}] + a * b * c[{gate, 3}] - expected) < 1e-4);
      }
      VERIFY_CLOSE(gateParameters(form, sharedDevice(device).eval(logits)), Plain(parameters), 1e-3);
    }
  }

  void gumbelNoisePicksAsTheSoftmaxDoes() {
    const Tensor logits = log(constant(Array({3}, {0.2F, 0.3F, 0.5F})));
    const Array shares = sharedDevice("cpu").eval(mean(oneHot(argmax(logits + gumbelNoise({40000, 3}, {}), 1), 3), 0));
    VERIFY_CLOSE(shares, Plain({3}, {0.2, 0.3, 0.5}), 0.03);
  }

  void everyOptionChangesTrainingAndResumesExactly_data() { addDeviceRows(); }
  void everyOptionChangesTrainingAndResumesExactly() {
    QFETCH(QString, device);
    Experiment base = smallCheckerboard();
    base.train.iterations = 8;
    const double plain =
        trainToEnd(*startRun(base, sharedDevice(device).sibling(), scratchFolder())).column("loss").back();
    for (const std::vector<std::string>& options :
         std::vector<std::vector<std::string>>{{"model.gates=sigmoid"},
                                               {"model.gates=sine"},
                                               {"model.temperature=0.7"},
                                               {"train.gumbel_noise=0.5"},
                                               {"train.extra_steps=3"},
                                               {"train.pool=4", "train.damage=2"},
                                               {"train.patience=2", "train.check_every=1"}}) {
      const Experiment experiment = overridden(base, options, "");
      const RunFolder whole(scratchFolder());
      const double loss =
          trainToEnd(*startRun(experiment, sharedDevice(device).sibling(), whole.path())).column("loss").back();
      QVERIFY2(loss != plain, options[0].c_str());
      const RunFolder broken(scratchFolder());
      auto first = startRun(experiment, sharedDevice(device).sibling(), broken.path());
      for (int i = 0; i < 7; ++i) {
        first->advance();
        if (i == 3) first->save();
      }
      first.reset();
      QCOMPARE(trainToEnd(*resumeRun(broken.path(), {}, sharedDevice(device).sibling())).column("loss").back(), loss);
      QCOMPARE(readFile(broken.modelFile()), readFile(whole.modelFile()));
      QCOMPARE(broken.readEvents(), whole.readEvents());
      QCOMPARE(TensorFile::read(whole.modelFile()).tensors.contains("perceive.0.parameters"),
               options[0].starts_with("model.gates"));
    }
  }

  void eachStartIsScoredAtAnEndOfItsOwnAndFeedsThePool() {
    const Experiment experiment = overridden(
        smallCheckerboard(), {"train.extra_steps=2", "train.batch=24", "train.pool=30", "train.damage=3"}, "");
    const auto wiring = std::make_shared<Wiring>(makeWiring(logicModelOf(experiment), 1));
    const Array target = patternOf(experiment);
    const Variable pool(sharedDevice("cpu").eval(ones({4, 30, 6, 6})));
    const auto outputs = [&](int size) {
      const Tensor gates = softCoefficients(constant(passThroughLogits(wiring->gateCount(), 7)));
      const auto unroll = [&](const Tensor& start, int steps, const std::optional<Tensor>& fire) {
        return rollout(wiring, Boundary::Zero, steps, gates, start, fire);
      };
      const automata::Objective goal =
          makeObjective(*makeGoal(experiment.automaton), *storedRule("checkerboard"), unroll, {size, 5, 1, pool});
      Program program = sharedDevice("cpu").compile({goal.states, goal.loss, goal.lastLoss, goal.updates[0].value});
      program.run();
      return program;
    };
    const Program pair = outputs(2);
    const Plain two(pair.output(0));
    int matches = 0;
    for (int ends = 0; ends < 9; ++ends) {
      const auto both = [&](int back) {
        return errorAt(two, target, 8 + ends / 3 - back, 0) + errorAt(two, target, 8 + ends % 3 - back, 1);
      };
      matches += int{std::abs(both(0) - pair.output(2).item()) < 1e-4 &&
                     std::abs(both(0) + both(1) - pair.output(1).item()) < 1e-4};
    }
    QCOMPARE(matches, 1);

    const Program many = outputs(24);
    const Plain states(many.output(0));
    std::map<double, int> liveCells;
    for (int item = 1; item < 24; ++item) {
      double live = 0;
      for (int cell = 0; cell < 36; ++cell) live += states[{0, 3, item, cell / 6, cell % 6}];
      ++liveCells[live];
    }
    QVERIFY(liveCells[36] > 4 && liveCells[36 - 9] > 4 && liveCells.size() == 2);
    VERIFY_CLOSE(
        many.output(3),
        Plain({4, 30, 6, 6},
              [&](const Index& i) { return i[1] < 6 ? 1 : std::round(states[{10, i[0], i[1] - 6, i[2], i[3]}]); }),
        0);
  }

  void aPoolTeachesThePatternToLastAndHeal() {
    const Experiment experiment = overridden(
        smallCheckerboard(),
        {"train.pool=16", "train.damage=3", "train.batch=3", "train.extra_steps=2", "train.iterations=30000"}, "");
    Trainer trainer(makeTask(experiment, newDevice("cpu")), experiment.train);
    trainToEnd(trainer);
    QCOMPARE(trainer.summary().status, RunStatus::Solved);
    const Rule rule = Rule::fromFile(trainer.task().model());
    const Array target = patternOf(experiment);
    Device& cpu = sharedDevice("cpu");
    Array state = rule.run(cpu, cpu.eval(randomBernoulli({4, 20, 6, 6}, 0.5, {9})), {100});
    QCOMPARE(wrongValues(state, target, 20), 0);
    for (int64_t at = 0; at < state.size(); ++at) {
      if (at % 6 >= 2 && at % 6 < 5 && at / 6 % 6 < 3) state.floats()[at] = 0;
    }
    QVERIFY(wrongValues(state, target, 20) > 0);
    QCOMPARE(wrongValues(rule.run(cpu, state, {10}), target, 20), 0);
  }

  void aHopelessRunRestartsWithNewWiringAndKeepsItsBest() {
    const Experiment experiment =
        overridden(smallCheckerboard(), {"task.boundary=periodic", "train.iterations=700", "train.patience=200"}, "");
    const RunFolder folder(scratchFolder());
    const auto trainer = startRun(experiment, newDevice("cpu"), folder.path());
    const Wiring first = *Rule::fromFile(trainer->task().model()).wiring;
    while (trainer->summary().iterations < 699) trainer->advance();
    QVERIFY(*Rule::fromFile(trainer->task().model()).wiring != first);
    QVERIFY(trainer->task().probe(RolloutProbe::name, 699) && trainer->task().probe(GradientProbe::name, 699));
    const Metrics metrics = trainToEnd(*trainer);
    QCOMPARE(metrics.size(), 700);
    QCOMPARE(folder.readEvents().at(0).text, "plateau: restarted");
    QVERIFY(folder.readEvents().back().iteration <= 500);
    double least = 36;
    for (const double wrong : metrics.column("wrong")) least = std::fmin(least, wrong);
    QCOMPARE(folder.readSummary().bestScore, least);
    QCOMPARE(trainer->task().evaluate(folder.readSummary().bestIteration).score, least);
  }

  void mendingFinishesAPictureThatTrainingHasNot() {
    Experiment experiment = overridden(
        smallCheckerboard(),
        {"task.square=2", "task.kind=picture", "task.start=zero", "model.channels=8",
         "model.update=[128,128,128,128,128,128,64,32,16,8]", "train.batch=1", "train.scored_steps=1",
         "train.mend_below=0.3", "train.check_every=5", "task.pixels=.#..##\n##.#..\n..###.\n#...#.\n.##..#\n#.#.##"},
        "");
    const RunFolder folder(scratchFolder());
    const Metrics metrics = trainToEnd(*startRun(experiment, newDevice("cpu"), folder.path()));
    QCOMPARE(folder.readSummary().status, RunStatus::Solved);
    QVERIFY(metrics.latest("wrong") > 0);
    VERIFY_CONTAINS(folder.readEvents().back().text.c_str(), "mended with");
    Rule rule = Rule::fromFile(TensorFile::read(folder.modelFile()));
    const Array zero({DType::F32, {8, 1, 6, 6}});
    QCOMPARE(wrongValues(rule.run(sharedDevice("cpu"), zero, {8}), patternOf(experiment), 1), 0);
    const std::vector<uint8_t> stored = rule.operations;
    rule.setLogits(rule.logits);
    QCOMPARE(rule.operations, stored);
  }
};

KILN_SUITE(RecipesTest);

}  // namespace kiln::test

#include "recipes_test.moc"
