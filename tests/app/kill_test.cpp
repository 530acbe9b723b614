#include <QRegularExpression>
#include <QTest>

#include "engine/experiment/presets.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/pictures.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

QString withoutSeconds(const RunFolder& run) {
  return QString::fromStdString(readFile(run.metricsFile()))
      .replace(QRegularExpression("^([^,]*),[^,]*", QRegularExpression::MultilineOption), "\\1");
}

int checkpointed(const RunFolder& run) {
  return std::filesystem::exists(run.checkpointFile())
             ? TensorFile::read(run.checkpointFile()).integer("iteration", 0, INT32_MAX)
             : -1;
}

}  // namespace

class KillTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void fiftyKillsChangeNothing_data() {
    QTest::addColumn<QString>("device");
    QTest::addColumn<QString>("toml");
    const std::vector<std::string> restless{"task.fire_rate=0.8", "train.pool=4", "train.damage=2", "train.patience=40",
                                            "train.check_every=7"};
    const QString automaton = toToml(overridden(smallCheckerboard(), restless, ""), ".").c_str();
    for (const QString& device : deviceNames())
      QTest::addRow("automaton on %s", qPrintable(device)) << device << automaton;
    const auto addPreset = [](const char* row, const char* preset, const std::vector<std::string>& overrides) {
      QTest::newRow(row) << "cpu" << toToml(loadExperiment(presetFile(preset), overrides), ".").c_str();
    };
    addPreset("living picture", "logic_picture",
              {"task.target=", "task.pixels=.RR.\nRYYR\n.BB.", "task.width=4", "task.height=3"});
    addPreset("neural picture", "neural_picture",
              {"task.target=", "task.pixels=.RR.\nRYYR\n.BB.", "task.width=12", "task.height=12", "task.steps=4",
               "train.rollout=3", "train.extra_steps=2", "model.channels=8", "model.hidden=16"});
    addPreset("linoss", "forecast", {});
    addPreset("network", "network", {"model.layers=linear 32, batchnorm, dropout, sigmoid, logic 90, groupsum"});
    addPreset("picture classifier", "mnist",
              {trainingLines(), "model.layers=trees 4 3x3, wired 60, groupsum", "model.redraw_every=5",
               "model.hardening=0", "train.cool_down=0", "train.batch=32"});
  }

  void fiftyKillsChangeNothing() {
    QFETCH(QString, device);
    QFETCH(QString, toml);
    const QStringList where{"--device", device, "--threads", "2"};
    const QStringList train = QStringList{"train", writeScratchFile("e.toml", toml.toStdString()).c_str(), "--set",
                                          "train.stop_when_solved=false"} +
                              where;
    const RunFolder killed(scratchFolder());
    Random random(1);
    for (int kill = 0; kill < 50; ++kill) {
      // With checkpoints this close together, many a kill lands in the middle of one.
      const int before = checkpointed(killed);
      Cli run(kill == 0 ? train + QStringList{"--out", killed.path().c_str(), "--set", "train.iterations=99999999",
                                              "--set", "train.checkpoint_seconds=0.004"}
                        : QStringList{"resume", killed.path().c_str()} + where);
      const bool whileStarting = kill % 5 == 1;
      const auto underWay = [&] {
        return kill == 0 ? std::filesystem::exists(killed.experimentFile())
                         : whileStarting || checkpointed(killed) > before;
      };
      while (!underWay()) QVERIFY2(!run.process.waitForFinished(1), run.process.readAllStandardError());
      QTest::qSleep(kill == 0 ? 1 : 1 + random.below(30));
      run.process.kill();
      QCOMPARE(run.status(), -1);
    }
    QVERIFY(checkpointed(killed) >= 38);  // 39 kills waited for a new checkpoint, and the first is of iteration 0.
    QCOMPARE(killed.readSummary().status, RunStatus::Interrupted);
    // More than the patience, since a run does not start again so close to its end, and the killed one had no end.
    // Likewise, wires are not redrawn in the last fifth.
    const QString iterations = QString("train.iterations=%1").arg(checkpointed(killed) * 5 / 4 + 49);
    QCOMPARE(Cli(QStringList{"resume", killed.path().c_str(), "--set", iterations} + where).status(), 0);

    const RunFolder whole(scratchFolder());
    QCOMPARE(Cli(train + QStringList{"--out", whole.path().c_str(), "--set", iterations}).status(), 0);
    QCOMPARE(withoutSeconds(killed), withoutSeconds(whole));
    QVERIFY(readFile(killed.modelFile()) == readFile(whole.modelFile()));
    const TensorFile last = TensorFile::read(killed.checkpointFile());
    for (const auto& [name, tensor] : TensorFile::read(whole.checkpointFile()).tensors)
      QVERIFY2(last.tensors.at(name).bytes == tensor.bytes, name.c_str());
    std::vector<RunEvent> events = killed.readEvents();
    std::erase_if(events, [](const RunEvent& event) { return event.text.starts_with("iterations"); });
    QCOMPARE(events, whole.readEvents());
    for (const auto& entry : std::filesystem::directory_iterator(killed.path()))
      QVERIFY(entry.path().extension() != ".tmp");
  }
};

KILN_SUITE(KillTest);

}  // namespace kiln::test

#include "kill_test.moc"
