#include "engine/automata/goal.h"
#include "engine/experiment/presets.h"
#include "engine/io/cell_pictures.h"
#include "engine/models/model_file.h"
#include "engine/models/neural_ca/model/rule.h"
#include "engine/models/neural_ca/training/pool.h"
#include "tests/support/devices.h"
#include "tests/support/example_rules.h"
#include "tests/support/experiments.h"
#include "tests/support/suite.h"

namespace kiln::test::neural_training {
namespace {

using namespace neural_ca;

Experiment badge(const std::vector<std::string>& more = {}) {
  std::vector<std::string> overrides{"task.target=",         "task.pixels=.RRR.\nRRYRR\nBBYBB\n.BBB.\n..G..",
                                     "task.width=13",        "task.height=12",
                                     "task.steps=16",        "model.channels=8",
                                     "model.hidden=32",      "train.iterations=900",
                                     "train.decay_from=300", "train.decay_until=900",
                                     "train.check_every=300"};
  overrides.insert(overrides.end(), more.begin(), more.end());
  return loadExperiment(presetFile("neural_picture"), overrides);
}

/// A rule whose only effect is to add this to every living cell's alpha.
TensorFile withAlphaBias(Task& task, float bias) {
  Rule rule = Rule::fromFile(task.model());
  rule.weights[3] = Array(rule.weights[3].type());
  rule.weights[3].floats()[alphaChannel] = bias;
  return rule.toFile();
}

}  // namespace

class NeuralTrainingTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aPictureGrowsStaysAndHeals() {
    // One start of the eight that grows astray would fail this. So the recipe sees many starts, in many short
    // iterations, and neither plays down nor drops the rare bad ends.
    const Experiment experiment =
        badge({"task.fire_rate=0.75", "task.steps=12", "train.damage=3", "train.rollout=8", "train.extra_steps=6",
               "train.loss_power=1", "train.pool_limit=1", "train.iterations=1200", "train.decay_from=400",
               "train.decay_until=1200", "train.check_every=1200"});
    Trainer trainer(makeTask(experiment, newDevice("cpu")), experiment.train);
    trainToEnd(trainer);
    const Rule rule = Rule::fromFile(readModel(writeScratchFile("badge.safetensors", trainer.task().model().encode())));

    Device& cpu = sharedDevice("cpu");
    const Tensor target = expandDims(constant(patternOf(experiment)), 1);
    const auto errorShare = [&](const Array& states) {
      return cpu.eval(mean(square(slice(constant(states), 0, 0, 4) - target)) / mean(square(target))).item();
    };
    const Array seeds = cpu.eval(transpose(constant(seedStates(8, 12, 13, 8)), {3, 0, 1, 2}));
    QVERIFY(errorShare(seeds) > 0.9);
    const Array stayed = rule.run(cpu, seeds, {500, 9});
    QVERIFY(errorShare(stayed) < 0.02);
    const Array cut = cpu.eval(constant(stayed) * (arange(13) > 5));
    QVERIFY(errorShare(cut) > 0.2);
    QVERIFY(errorShare(rule.run(cpu, cut, {60, 10})) < 0.05);
    QVERIFY(trainer.summary().best.at("loss_stayed") < 0.02 * trainer.task().info().baselineLoss);
  }

  void aResumeIsExact_data() { addDeviceRows(); }
  void aResumeIsExact() {
    QFETCH(const QString, device);
    const std::vector<std::string> brief{"task.steps=4", "train.rollout=3",       "train.extra_steps=2",
                                         "train.pool=6", "train.pool_limit=1000", "train.precondition_every=3"};
    const auto stateAfter = [&](int first, int last) {
      Experiment experiment = badge(brief);
      experiment.train.iterations = first;
      const Path folder = scratchFolder() / "run";
      std::unique_ptr<Trainer> trainer = startRun(experiment, newDevice(device), folder);
      trainToEnd(*trainer);
      if (last > first) {
        trainer = resumeRun(folder, {"train.iterations=" + std::to_string(last)}, newDevice(device));
        trainToEnd(*trainer);
      }
      trainer->show(ModelChoice::Latest);
      return trainer->task().state().encode();
    };
    const std::string straight = stateAfter(9, 9);
    QVERIFY(straight == stateAfter(4, 9));
    QVERIFY(straight != stateAfter(8, 8));
  }

  void deathAndDivergenceAreToldAndSurvived_data() {
    QTest::addColumn<float>("bias");
    QTest::addColumn<QString>("cause");
    QTest::newRow("death") << -5.F << "all cells died";
    QTest::newRow("divergence") << 1e37F << "grew without bound";
  }
  void deathAndDivergenceAreToldAndSurvived() {
    QFETCH(const float, bias);
    QFETCH(const QString, cause);
    for (const bool rescue : {true, false}) {
      Experiment experiment = badge({"train.iterations=12", "train.check_every=2"});
      experiment.train.rescue = rescue;
      Trainer trainer(makeTask(experiment, newDevice("cpu")), experiment.train);
      for (int iteration = 0; iteration < 4; ++iteration) trainer.advance();
      trainer.task().loadModel(withAlphaBias(trainer.task(), bias));
      while (trainer.summary().status == RunStatus::Running) trainer.advance();
      const std::vector<RunEvent> events = trainer.takeLog().events;
      QCOMPARE(trainer.summary().status == RunStatus::Finished, rescue);
      VERIFY_CONTAINS((rescue ? events.at(0).text : trainer.summary().error).c_str(), cause);
      QVERIFY(std::abs(Rule::fromFile(trainer.task().model()).weights[3].at(alphaChannel)) < 1);
    }
  }

  void aRuleIsLearnedFromExamples() {
    const ExampleRule drift = exampleRule("drift");
    const Array starts = drift.randomGrids(40, 16);
    const Experiment experiment =
        loadExperiment(presetFile("examples"),
                       {"model.kind=neural_ca", "task.starts=" + writeScratchArray("starts.npy", starts).string(),
                        "task.targets=" + writeScratchArray("targets.npy", drift.step(starts)).string()});
    Trainer trainer(makeTask(experiment, newDevice("cpu")), experiment.train);
    trainToEnd(trainer);
    QVERIFY(trainer.summary().solved);
    QCOMPARE(drift.disagreementsWith(Rule::fromFile(trainer.task().model())), 0);
  }

  void aPictureKeepsItsSizeAndLosesItsGround() {
    Array picture({DType::F32, {3, 6, 4}});
    std::ranges::fill(picture.floats().last(24), 1.F);
    picture.floats()[2 * 4 + 1] = 1;
    const Path file = writeScratchFile("dot.png", encodePng(picture));
    const Experiment experiment = badge({"task.target=" + file.string()});
    const auto goal = makeGoal(experiment.automaton);
    QCOMPARE(automata::Palette::textOf(goal->palette().ground.value()), "#0000ff");
    const Tensor alpha = select(constant(patternOf(experiment)), 0, alphaChannel);
    QCOMPARE(sharedDevice("cpu").eval(sum(alpha)).item(), 1);
  }

  void whatCannotTrainIsRefused() {
    const auto refusal = [](const std::string& change) { return messageOf([&] { badge({change}); }); };
    VERIFY_CONTAINS(refusal("task.start=random"), "grows from a seed");
    VERIFY_CONTAINS(refusal("model.channels=3"), "model.channels");
    VERIFY_CONTAINS(refusal("task.invert=true"), "has no effect without a logic automaton");
    VERIFY_CONTAINS(refusal("train.decay_from=2000"), "must not come before");
  }
};

KILN_SUITE(NeuralTrainingTest);

}  // namespace kiln::test::neural_training

#include "neural_training_test.moc"
