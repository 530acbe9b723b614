#include "engine/automata/goals/picture.h"
#include "engine/experiment/presets.h"
#include "engine/experiment/reference_page.h"
#include "engine/io/painting.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/pictures.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

QString complaintAbout(const std::string& toml, const std::vector<std::string>& overrides = {}) {
  return messageOf<InputError>([&] { loadExperiment(writeScratchFile("e.toml", toml), overrides); });
}

}  // namespace

class ExperimentTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void everyPresetTrainsAndSavesWhole() {
    QCOMPARE(presetFiles().size(), 24);
    for (const Path& file : presetFiles()) {
      std::vector<std::string> overrides;
      if (loadExperiment(file, {}, false).data.isForPictures()) {
        VERIFY_CONTAINS(messageOf<InputError>([&] { loadExperiment(file); }), "Set data.train to a folder");
        overrides = {trainingLines(60), "data.width=28", "data.height=28"};
      }
      Experiment experiment = loadExperiment(file, overrides);
      QVERIFY(advise(experiment.automaton, *makeGoal(experiment.automaton)).empty());
      const Path copy = scratchFolder() / "copy.toml";
      saveExperiment(experiment, copy);
      QVERIFY(loadExperiment(copy) == experiment);
      experiment.train.iterations = 2;
      Trainer trainer(makeTask(experiment, newDevice("cpu")), experiment.train);
      const Metrics metrics = trainToEnd(trainer);
      QCOMPARE(trainer.summary().status, RunStatus::Finished);
      QVERIFY(metrics.latest("loss") > 0 && metrics.latest("gradient_norm") > 0);
      if (!experiment.learnsFromData()) QVERIFY(metrics.latest(experiment.hasGates() ? "wrong" : "loss_grown") > 0);
    }
  }

  void filesAsPeopleSaveThem() {
    const Experiment read = loadExperiment(
        writeScratchFile("e.toml",
                         "\xef\xbb\xbf[task]\r\nboundary = \"Periodic\"\r\nsteps = 12.0\r\n[train]\r\nrate = 1\r\n"),
        {"model.update=132,66,33,17,9,8", "train.harden=FALSE", "name=Über \"x\""});
    QCOMPARE(read.automaton.task.boundary, Boundary::Periodic);
    QCOMPARE(read.automaton.task.steps, 12);
    QCOMPARE(read.train.rate, 1.0);
    QCOMPARE(logicModelOf(read).update.size(), 6);
    QVERIFY(!read.train.harden);
    QVERIFY(loadExperiment(writeScratchFile("again.toml", toToml(read, "."))) == read);
  }

  void everyProblemIsListedWithItsLine() {
    const QStringList lines = complaintAbout(
                                  "[task]\nstepz = 3\nboundary = \"open\"\nrule = \"B36/S23\"\nrate = "
                                  "1\n[model]\nchannels = 4\nupdate = [256, 8]\n[train]\nbatch = 2.5\n",
                                  {"train.rate=fast"})
                                  .split('\n');
    const QStringList expected{"e.toml:2: task.stepz: unknown key; did you mean task.steps?",
                               "e.toml:3: task.boundary: must be one of zero, periodic, not \"open\"",
                               "e.toml:4: task.rule: has no effect without task.kind = \"life\"",
                               "e.toml:5: task.rate: unknown key; did you mean train.rate?",
                               "e.toml:8: model.update: layer 2 has 8 gates, too few",
                               "e.toml:8: model.update: the last layer has 8 gates",
                               "e.toml:10: train.batch: must be a whole number from 1 to 65536, not 2.5",
                               "--set: train.rate: must be a number"};
    QCOMPARE(lines.size(), expected.size());
    for (int i = 0; i < lines.size(); ++i) VERIFY_CONTAINS(lines[i], expected[i]);
  }

  void otherFaultsAreNamed() {
    VERIFY_CONTAINS(complaintAbout("\n[task\n"), "e.toml:2: ");
    VERIFY_CONTAINS(complaintAbout("format = 2\n"), "from a newer Kiln");
    VERIFY_CONTAINS(complaintAbout("[train]\nrate = nan\n"), "must be a number");
    VERIFY_CONTAINS(complaintAbout("[task]\nkind = \"picture\"\ntarget = \"gone.png\"\n"), "gone.png: cannot be read");
    VERIFY_CONTAINS(complaintAbout("[task]\nkind = \"picture\"\npixels = \"..\"\n"), "the target is all black");
    VERIFY_CONTAINS(complaintAbout("", {"task.width=4096", "task.height=4096", "train.batch=65536"}), "of memory");
  }

  void paintedTargetsAndAdvice() {
    const Experiment painted = loadExperiment(writeScratchFile(
        "e.toml", "[task]\nkind = \"picture\"\ncolour = true\nwidth = 4\nheight = 2\npixels = '''\nR#\n.C\n'''\n"));
    QCOMPARE(toPainting(patternOf(painted)), ".R#.\n..C.\n");
    const Experiment hurried = loadExperiment(presetFile("growth"), {"task.steps=5"});
    VERIFY_CONTAINS(advise(hurried.automaton, *makeGoal(hurried.automaton)).at(0).message.c_str(),
                    "the seed cannot reach the far side of the target in 5 steps");
  }

  void anotherKindOfModelKeepsTheSettingsThatWereGiven() {
    const Experiment base = overridden(Experiment(*findFamily("linoss")), {"train.iterations=10"}, "");
    const TrainSettings train = overridden(base, {"train.seed=7", "train.batch=16", "model.kind=network"}, "").train;
    QCOMPARE(std::tuple(train.iterations, train.seed, train.batch), std::tuple(10, 7, 16));
    QCOMPARE(train.rate, Experiment(*findFamily("network")).train.rate);
  }

  void theReferencePageIsCurrent() { QCOMPARE(readFile(KILN_SOURCE_DIR "/docs/experiments.md"), referencePage()); }
};

KILN_SUITE(ExperimentTest);

}  // namespace kiln::test

#include "experiment_test.moc"
