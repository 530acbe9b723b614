#include <QTest>

#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/process.h"
#include "tests/support/rules.h"
#include "tests/support/sounds.h"
#include "tests/support/suite.h"

namespace kiln::test {

/// Work that is too large is refused, and never crashes or hangs.
class LimitsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aLongSoundIsRefusedBeforeItsTransform() {
    if (KILN_SANITIZED) QSKIP("a sanitizer needs more address space than any limit leaves");
    constexpr int primeLength = 6'000'011;
    const Path sound = writeScratchFile("long.wav", toneFile(primeLength, 8));
    CliInShell spectrum(R"(ulimit -v 500000; exec timeout 60 "$@")",
                        {"spectrum", sound.c_str(), "--out", (scratchFolder() / "out.csv").c_str()});
    QCOMPARE(spectrum.status(), 2);
    VERIFY_CONTAINS(spectrum.errors, "of memory, and the limit here is");
  }

  void everyCommandRunsOrRefusesInLittleAddressSpace() {
    if (KILN_SANITIZED) QSKIP("a sanitizer needs more address space than any limit leaves");
    const Path network = copyOfFixture("network");
    const auto out = [](const char* name) { return QString((scratchFolder() / name).c_str()); };
    const std::vector<QStringList> commands{
        {"keys"},
        {"devices"},
        {"train", smallFile({"train.iterations=3"}), "--out", out("run")},
        {"train", "linoss", "--set", "train.iterations=3", "--out", out("run")},
        {"sweep", smallFile({"train.iterations=3"}), "--seeds", "1..2", "--out", out("sweep")},
        {"predict", network.c_str(), (network / "data.train.csv").c_str(), "--out", out("a.csv")},
        {"export", storedRuleFile("life").c_str(), "--format", "c", "--out", out("a.c")},
        {"bench", "matmul_2048", "--device", "cpu"}};
    const QString script = R"(ulimit -v %1; exec timeout 60 "$@")";
    // Newer releases of OpenBLAS map 128 MiB before the program starts.
    const int kilobytes = CliInShell(script.arg(200'000), {"--version"}).status() == 0 ? 200'000 : 331'072;
    for (const QStringList& command : commands) {
      CliInShell limited(script.arg(kilobytes), command);
      const int status = limited.status();
      const bool refused =
          (status == 1 || status == 2) && limited.errors.contains(QRegularExpression("memory|threads"));
      QVERIFY2(status == 0 || refused,
               qPrintable(QString("%1: %2 %3").arg(command[0]).arg(status).arg(limited.errors)));
    }
  }

  void theLargestLinossIsRefusedFromAnEstimate() {
    const Path out = scratchFolder() / "run";
    CliInShell train(R"(exec timeout 20 "$@")",
                     {"train", "linoss", "--set", "model.blocks=32", "--set", "model.hidden=2048", "--set",
                      "model.oscillators=1024", "--out", out.c_str()});
    QCOMPARE(train.status(), 2);
    VERIFY_CONTAINS(train.errors, "million parameters");
    QVERIFY(!isThere(out));
  }

  void aRunOpensWhereItCouldNotBeTrained() {
    const RunFolder run(scratchFolder());
    trainToEnd(*startRun(overridden(smallCheckerboard(), {"train.iterations=2"}, ""), newDevice("cpu"), run.path()));
    // Training would take 36 GB.
    const Experiment large =
        loadExperiment(run.experimentFile(), {"task.width=64", "task.height=64", "task.steps=100", "train.batch=1290"});
    saveExperiment(large, run.experimentFile());
    QCOMPARE(trainToEnd(*followRun(run.path(), newDevice("cpu"))).size(), 2);

    if (KILN_SANITIZED) return;
    CliInShell resume(R"(ulimit -v 4000000; exec "$@")", {"resume", run.path().c_str(), "--set", "train.iterations=3"});
    QCOMPARE(resume.status(), 2);
    VERIFY_CONTAINS(resume.errors, "training would take about");
  }
};

KILN_SUITE(LimitsTest);

}  // namespace kiln::test

#include "limits_test.moc"
