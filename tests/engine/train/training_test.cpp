#include "engine/automata/goals/picture.h"
#include "engine/base/folder.h"
#include "engine/base/system.h"
#include "engine/experiment/presets.h"
#include "engine/gates/gate_verdict.h"
#include "engine/models/logic_ca/model/rule.h"
#include "engine/models/model_file.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/plain.h"
#include "tests/support/rules.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

using State = Verdict::State;

Experiment lasting(int iterations) {
  Experiment experiment = smallCheckerboard();
  experiment.automaton.task.fireRate = 0.8;
  experiment.train.iterations = iterations;
  experiment.train.checkEvery = 4;
  experiment.train.hardenThreshold = 0.26;  // So that hardness is part of the state from the start.
  return experiment;
}

Verdict verdictOn(const Experiment& experiment) {
  Trainer trainer(makeTask(experiment, newDevice("cpu")), experiment.train);
  const Metrics metrics = trainToEnd(trainer);
  return diagnoseGates({metrics, {}, trainer.summary(), trainer.task().info(), experiment.train, {}});
}

}  // namespace

class TrainingTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void theStoredCircuitDrawsTheCheckerboard() {
    const RunFolder folder(scratchFolder());
    const Experiment experiment = smallCheckerboard();
    const auto trainer = startRun(experiment, newDevice("cpu"), folder.path());
    const Metrics metrics = trainToEnd(*trainer);
    QCOMPARE(folder.readSummary().status, RunStatus::Solved);
    QCOMPARE(folder.readSummary().iterations, metrics.size());
    QVERIFY(loadExperiment(folder.experimentFile()) == experiment);

    Random random(77);
    const Array start = sharedDevice("cpu").eval(round(constant(randomArray({4, 50, 6, 6}, random, 0, 1))));
    const Plain last(automatonIn(TensorFile::read(folder.modelFile()))->run(sharedDevice("cpu"), start, {8}));
    const Plain wrong({50, 6, 6}, [&](const Index& i) {
      return last[{0, i[0], i[1], i[2]}] - static_cast<double>((i[1] + i[2]) % 2);
    });
    QCOMPARE(std::ranges::count(wrong.values, 0), 50 * 36);
    VERIFY_CONTAINS(messageOf<InputError>([&] { startRun(experiment, newDevice("cpu"), folder.path()); }),
                    "never overwrites");
  }

  void lifeIsCheckedOnEveryCase() {
    const TensorFile model = TensorFile::read(storedRuleFile("life"));
    const auto judgedAs = [&](const std::string& rule) {
      const Experiment experiment =
          loadExperiment(presetFile("life"), {"task.rule=" + rule, "model.update=[96,96,96,96,96,64,32,16,8,4,2,1]"});
      return makeTask(experiment, newDevice("cpu"), &model)->evaluate(1);
    };
    QVERIFY(judgedAs("B3/S23").solved);
    // The rules differ in 1 of the 512 cases, which each board's 9 cells meet 9 times in all.
    const Evaluation other = judgedAs("B3/S238");
    QVERIFY(!other.solved);
    QCOMPARE(other.score, 9.0 / 512);
  }

  void aSeedRepeatsAndAResumeIsExact_data() { addDeviceRows(); }
  void aSeedRepeatsAndAResumeIsExact() {
    QFETCH(QString, device);
    const RunFolder whole(scratchFolder());
    const Metrics expected = trainToEnd(*startRun(lasting(24), newDevice(device), whole.path()));
    QVERIFY(std::ranges::max(expected.column("hardness")) > 0);

    const RunFolder broken(scratchFolder());
    auto first = startRun(lasting(16), newDevice(device), broken.path());
    for (int i = 0; i < 9; ++i) first->advance();
    first->save();
    VERIFY_CONTAINS(messageOf<InputError>([&] { resumeRun(broken.path(), {}, newDevice("cpu")); }),
                    "is being trained in already");
    first.reset();  // As a crash would leave it, with half a row after the checkpoint.
    appendToFile(broken.metricsFile(), "10,0.1,5,0,1,0.1,,\n11,0.", Durability::Cached);
    QCOMPARE(broken.readSummary().status, RunStatus::Interrupted);
    VERIFY_CONTAINS(messageOf<InputError>([&] { resumeRun(broken.path(), {"train.batch=3"}, newDevice("cpu")); }),
                    "train.batch: cannot change in mid-run");

    const Metrics actual = trainToEnd(*resumeRun(broken.path(), {"train.iterations=24"}, newDevice(device)));
    QVERIFY(std::ranges::equal(actual.column("loss"), expected.column("loss"),
                               [](double a, double b) { return static_cast<float>(a) == static_cast<float>(b); }));
    QCOMPARE(readFile(broken.modelFile()), readFile(whole.modelFile()));
    QCOMPARE(broken.readEvents(), (std::vector<RunEvent>{{9, "iterations 16 → 24"}}));

    Experiment reseeded = lasting(3);
    reseeded.train.seed = 2;
    QVERIFY(trainToEnd(*startRun(reseeded, newDevice(device), scratchFolder())).column("loss")[0] !=
            expected.column("loss")[0]);
  }

  void devicesAgreeOnEveryKindOfTask() {
    for (const Experiment& experiment :
         {lasting(1), loadExperiment(presetFile("life")),
          loadExperiment(presetFile("colour"), {"task.steps=3", "model.update=[288,144,72,64]"}),
          loadExperiment(presetFile("linoss")), loadExperiment(presetFile("forecast")),
          loadExperiment(presetFile("network")), loadExperiment(presetFile("logic_network"))}) {
      const auto [loss, gradient] = makeTask(experiment, newDevice("cpu"))->lossAndGradient(5);
      const auto [otherLoss, otherGradient] = makeTask(experiment, newDevice(deviceNames().back()))->lossAndGradient(5);
      QVERIFY(std::abs(otherLoss / loss - 1) < 1e-4);
      QVERIFY(relativeError(otherGradient.floats(), Plain(gradient).values) < 1e-3);
    }
  }

  void aRunFolderCanMove() {
    const Path picture = writeScratchFile("my boat.png", readFile(dataFolder() / "resources/targets/boat_16.png"));
    const Experiment experiment = overridden(lasting(2), {"task.kind=picture", "task.target=" + picture.string()}, "");
    const Path parent = scratchFolder();
    trainToEnd(*startRun(experiment, newDevice("cpu"), parent / "here"));
    std::filesystem::remove(picture);
    std::filesystem::rename(parent / "here", parent / "there");
    QCOMPARE(trainToEnd(*resumeRun(parent / "there", {"train.iterations=4"}, newDevice("cpu"))).size(), 4);
  }

  void divergenceKeepsTheLastGoodState() {
    const RunFolder folder(scratchFolder());
    Experiment experiment = smallCheckerboard();
    experiment.train.rate = 1000;
    QVERIFY(std::isnan(trainToEnd(*startRun(experiment, newDevice("cpu"), folder.path())).column("loss").back()));
    QCOMPARE(folder.readSummary().status, RunStatus::Diverged);
    QCOMPARE(messageOf([&] { logic_ca::Rule::fromFile(TensorFile::read(folder.modelFile())); }), "");
    QCOMPARE(verdictOn(experiment).state, State::Diverged);
    const auto resumed = resumeRun(folder.path(), {"train.rate=0.1", "train.iterations=5"}, newDevice("cpu"));
    trainToEnd(*resumed);
    QCOMPARE(resumed->summary().status, RunStatus::Finished);
  }

  void anUnwritableFolderFailsTheRun() {
    const RunFolder folder(scratchFolder());
    const auto trainer = startRun(lasting(3), newDevice("cpu"), folder.path());
    std::filesystem::remove(folder.metricsFile());
    std::filesystem::create_symlink("/dev/full", folder.metricsFile());
    trainToEnd(*trainer);
    QCOMPARE(folder.readSummary().status, RunStatus::Failed);
    VERIFY_CONTAINS(folder.readSummary().error.c_str(), "No space left");
    QCOMPARE(TensorFile::read(folder.checkpointFile()).text("iteration"), "0");
  }

  void theVerdictNamesRealRuns() {
    QCOMPARE(verdictOn(smallCheckerboard()).state, State::Solved);

    // With no edge, no cell can tell which colour it should be.
    Experiment lost = smallCheckerboard();
    lost.automaton.task.boundary = Boundary::Periodic;
    lost.train.iterations = 400;
    lost.train.rescue = false;
    QCOMPARE(verdictOn(lost).state, State::Plateau);

    // In two steps, the edge reaches only the outer cells.
    Experiment hurried = smallCheckerboard();
    hurried.automaton.task.steps = 2;
    hurried.automaton.scoredSteps = 1;
    hurried.train.iterations = 2000;
    hurried.train.rescue = false;
    QCOMPARE(verdictOn(hurried).state, State::Stalled);
  }
};

KILN_SUITE(TrainingTest);

}  // namespace kiln::test

#include "training_test.moc"
