#include "engine/models/logic_ca/model/rule.h"
#include "engine/runs/runs.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

namespace kiln::test {

class FormatsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aStoredRunOpensWholeAndResumes_data() {
    QTest::addColumn<QString>("kind");
    QTest::addColumn<int>("format");
    for (const char* kind : {"automaton", "linoss", "network"}) QTest::newRow(kind) << kind << 1;
    for (const char* kind : {"living", "neural", "log", "classifier"}) QTest::newRow(kind) << kind << 2;
  }

  void aStoredRunOpensWholeAndResumes() {
    QFETCH(QString, kind);
    QFETCH(int, format);
    const RunFolder run(copyOfFixture(kind.toStdString(), format));
    const RunSummary stored = run.readSummary();
    const std::string metrics = readFile(run.metricsFile());
    const TensorFile model = TensorFile::read(run.modelFile());
    const auto task = makeTask(loadExperiment(run.experimentFile()), newDevice("cpu"), &model);
    const TensorFile again = task->model();
    for (const auto& [name, tensor] : model.tensors)
      QVERIFY2(again.tensors.at(name).bytes == tensor.bytes, name.c_str());
    const Evaluation evaluation = task->evaluate(stored.bestIteration);
    QVERIFY(std::abs(evaluation.score / stored.bestScore.value() - 1) < 1e-4);

    QCOMPARE(Cli({"resume", run.path().c_str(), "--set", "train.iterations=9"}).status(), 0);
    QCOMPARE(run.readSummary().iterations, 9);
    QVERIFY(readFile(run.metricsFile()).starts_with(metrics));
  }

  void aStoredMendedRunIsKnownAsMended() {
    const RunFolder run(copyOfFixture("mended"));
    const Mending mending = run.readSummary().mending;
    QVERIFY(mending.gates > 0 && mending.unmendedScore > 0);
    VERIFY_CONTAINS(run.readEvents().back().text.c_str(), QString("mended with %1 ").arg(mending.gates));
    QCOMPARE(Mending::of(run.readModel()), mending);

    QCOMPARE(Cli({"resume", run.path().c_str(), "--set", "train.rate=0.05"}).status(), 0);
    QCOMPARE(Mending::of(TensorFile::read(run.modelFile())), mending);
  }

  void aStoredSweepGrows() {
    const Path folder = copyOfFixture("sweep");
    Cli sweep({"sweep", (folder / "automaton/experiment.toml").c_str(), "--seeds", "1..2", "--out", folder.c_str()});
    QCOMPARE(sweep.status(), 0);
    VERIFY_CONTAINS(sweep.errors, "[1/1] Automaton, seed 2");
    VERIFY_CONTAINS(readFile(folder / "table.csv").c_str(), "\nAutomaton,2,");
  }
};

KILN_SUITE(FormatsTest);

}  // namespace kiln::test

#include "formats_test.moc"
