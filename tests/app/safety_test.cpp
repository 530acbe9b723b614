#include <QTest>

#include <csignal>

#include "engine/runs/run_records.h"
#include "tests/support/experiments.h"
#include "tests/support/process.h"
#include "tests/support/rules.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

QStringList trainInto(const Path& folder, const std::vector<std::string>& overrides) {
  return {"train", smallFile(overrides), "--out", folder.c_str(), "--device", "cpu", "--threads", "1"};
}

QStringList trainForever(const Path& folder) {
  return trainInto(folder, {"train.iterations=99999999", "train.stop_when_solved=false"});
}

bool getsUnderWay(const RunFolder& run) {
  return QTest::qWaitFor([&] { return isThere(run.summaryFile()) && run.readSummary().iterations > 0; }, 60'000);
}

std::map<std::string, std::string> contentOf(const Path& folder) {
  std::map<std::string, std::string> files;
  for (const std::string& name : namesIn(folder)) files[name] = readFile(folder / name);
  return files;
}

void sendSignal(const Process& program, int signal) { kill(static_cast<pid_t>(program.process.processId()), signal); }

}  // namespace

/// No mishap may destroy a result or an input.
class SafetyTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aTrainerNeverWritesToTheRunThatTookItsPath_data() {
    QTest::addColumn<bool>("moved");
    QTest::newRow("moved") << true;
    QTest::newRow("deleted") << false;
  }
  void aTrainerNeverWritesToTheRunThatTookItsPath() {
    QFETCH(bool, moved);
    const RunFolder run(scratchFolder() / "run");
    const RunFolder away(run.path().parent_path() / "away");
    Cli first(trainForever(run.path()));
    QVERIFY(getsUnderWay(run));
    sendSignal(first, SIGSTOP);
    std::filesystem::rename(run.path(), away.path());
    if (!moved) std::filesystem::remove_all(away.path());
    QCOMPARE(Cli(trainInto(run.path(), {"train.iterations=3", "train.seed=2"})).status(), 0);
    const auto second = contentOf(run.path());

    sendSignal(first, SIGCONT);
    first.process.terminate();
    QCOMPARE(first.status(), 1);
    QVERIFY(contentOf(run.path()) == second);
    if (!moved) {
      VERIFY_CONTAINS(first.errors, "its folder has been deleted");
      return;
    }
    VERIFY_CONTAINS(first.errors, ("resume " + away.path().string()).c_str());
    QCOMPARE(TensorFile::read(away.checkpointFile()).number("iteration"), away.readSummary().iterations);
  }

  void anOutputNeverReplacesAnInputOrARunsFile() {
    const RunFolder network(copyOfFixture("network"));
    const Path table = writeScratchFile("table.csv", readFile(network.path() / "data.train.csv"));
    const Path wave = writeScratchFile("wave.csv", "x\n1\n0\n-1\n0\n");
    const Path rule = writeScratchFile("rule.npy", readFile(storedRuleFile("checkerboard")));
    const Path start = writeScratchFile("start.cells", "O\n");
    const std::vector<std::pair<QStringList, Path>> commands{
        {{"predict", network.path().c_str(), table.c_str()}, table},
        {{"predict", network.path().c_str(), table.c_str()}, network.modelFile()},
        {{"spectrum", wave.c_str()}, wave},
        {{"spectrum", wave.c_str()}, network.metricsFile()},
        {{"export", rule.c_str(), "--format", "c"}, rule},
        {{"simulate", rule.c_str(), "--start", start.c_str(), "--size", "6x6"}, start}};
    for (const auto& [command, file] : commands) {
      const std::string before = readFile(file);
      const Path link = scratchFolder() / file.filename();
      std::filesystem::create_symlink(file, link);
      for (const Path& out : {file, link, file.parent_path() / "." / file.filename()}) {
        Cli refused(command + QStringList{"--out", out.c_str()});
        QCOMPARE(refused.status(), 2);
        VERIFY_CONTAINS(refused.errors, "choose another name");
        QVERIFY(readFile(file) == before);
      }
    }
  }

  void aDamagedCheckpointOrModelIsRefused() {
    const RunFolder run(scratchFolder());
    QCOMPARE(Cli(trainInto(run.path(), {"train.iterations=5"})).status(), 0);
    const auto zeroTail = [](const Path& file) {
      std::string content = readFile(file);
      content.replace(content.size() - 2000, 2000, 2000, '\0');
      replaceFile(file, content);
    };
    zeroTail(run.checkpointFile());
    const auto before = contentOf(run.path());
    Cli resume({"resume", run.path().c_str(), "--set", "train.iterations=9"});
    QCOMPARE(resume.status(), 2);
    VERIFY_CONTAINS(resume.errors, "checksum");
    QVERIFY(contentOf(run.path()) == before);

    zeroTail(run.modelFile());
    Cli exporting({"export", run.path().c_str(), "--format", "c", "--out", (scratchFolder() / "a.c").c_str()});
    QCOMPARE(exporting.status(), 2);
    VERIFY_CONTAINS(exporting.errors, "checksum");
  }

  void aResumeNeverStartsAgainOverAModelOrAHistory() {
    for (const char* lost : {run_files::model, run_files::metrics}) {
      const RunFolder run(scratchFolder());
      QCOMPARE(Cli(trainInto(run.path(), {"train.iterations=5"})).status(), 0);
      for (const char* name : {run_files::checkpoint, run_files::summary, lost})
        std::filesystem::remove(run.path() / name);
      const auto before = contentOf(run.path());
      Cli resume({"resume", run.path().c_str()});
      QCOMPARE(resume.status(), 2);
      VERIFY_CONTAINS(resume.errors, "has no checkpoint");
      QVERIFY(contentOf(run.path()) == before);
    }
  }

  void aForkThatWasCutOffContinuesFromItsParent() {
    const RunFolder parent(scratchFolder());
    const RunFolder fork(scratchFolder());
    QCOMPARE(Cli(trainInto(parent.path(), {"train.iterations=5"})).status(), 0);
    QCOMPARE(Cli({"fork", parent.path().c_str(), "--out", fork.path().c_str(), "--set", "train.iterations=9", "--set",
                  "train.batch=3", "--threads", "1"})
                 .status(),
             0);
    const std::string model = readFile(fork.modelFile());
    for (const Path& file : {fork.checkpointFile(), fork.modelFile(), fork.summaryFile()})
      std::filesystem::remove(file);
    replaceFile(fork.metricsFile(), readFile(parent.metricsFile()));
    QCOMPARE(Cli({"resume", fork.path().c_str(), "--threads", "1"}).status(), 0);
    QVERIFY(readFile(fork.modelFile()) == model);
  }

  void aClosedTerminalOrPipeLeavesACheckpoint_data() {
    QTest::addColumn<bool>("pipe");
    QTest::newRow("terminal") << false;
    QTest::newRow("pipe") << true;
  }
  void aClosedTerminalOrPipeLeavesACheckpoint() {
    QFETCH(bool, pipe);
    const RunFolder run(scratchFolder());
    CliInShell train(pipe ? R"("$@" 2>&1 | true)" : R"(exec "$@")",
                     trainForever(run.path()) + QStringList{"--set", "train.checkpoint_seconds=86400"});
    QVERIFY(getsUnderWay(run));
    if (!pipe) sendSignal(train, SIGHUP);
    QCOMPARE(train.status(), pipe ? 0 : 1);
    QCOMPARE(TensorFile::read(run.checkpointFile()).number("iteration"), run.readSummary().iterations);
    VERIFY_CONTAINS(readFile(run.summaryFile()).c_str(), "\"interrupted\"");
  }

  void aStartThatFailedIsNotInTheWay() {
    const Path folder = scratchFolder() / "run";
    const QStringList train = trainInto(folder, {"train.iterations=2"});
    QVERIFY(CliInShell(R"(ulimit -f 40; exec "$@")", train).status() != 0);
    QCOMPARE(Cli(train).status(), 0);

    const Path table = writeScratchFile("table.csv", "a,label\n");
    const QStringList sweep{
        "sweep",   "network", "--set", QString("data.train=") + table.c_str(), "--set", "train.iterations=2",
        "--seeds", "1",       "--out", (scratchFolder() / "sweep").c_str()};
    QVERIFY(Cli(sweep).status() != 0);
    replaceFile(table, readFile(copyOfFixture("network") / "data.train.csv"));
    QCOMPARE(Cli(sweep).status(), 0);
  }

  void aRunFindsItsLargeDataAfterEitherHasMoved() {
    const std::string rows = readFile(copyOfFixture("network") / "data.train.csv");
    const Path table = writeScratchFile("large.csv", rows + "#" + std::string(65 << 20, ' ') + "\n");
    const Path here = table.parent_path() / "run";
    const Path there = scratchFolder() / "run";
    QCOMPARE(Cli({"train", "network", "--set", QString("data.train=") + table.c_str(), "--set", "train.iterations=2",
                  "--out", here.c_str()})
                 .status(),
             0);
    std::filesystem::rename(here, there);
    QCOMPARE(Cli({"resume", there.c_str(), "--set", "train.iterations=3"}).status(), 0);

    const Path elsewhere = scratchFolder() / "renamed.csv";
    std::filesystem::rename(table, elsewhere);
    const QStringList resume{"resume", there.c_str(), "--set", "train.iterations=4"};
    Cli lost(resume);
    QCOMPARE(lost.status(), 2);
    VERIFY_CONTAINS(lost.errors, "--set data.train=PATH");
    QCOMPARE(Cli(resume + QStringList{"--set", QString("data.train=") + elsewhere.c_str()}).status(), 0);
    QCOMPARE(RunFolder(there).readSummary().iterations, 4);
  }

  void aHistoryThatASpreadsheetHasSavedOpens() {
    for (const bool german : {false, true}) {
      const RunFolder run(scratchFolder());
      QCOMPARE(Cli(trainInto(run.path(), {"train.iterations=5"})).status(), 0);
      const std::string clean = readFile(run.metricsFile());
      QString saved = QString::fromStdString(clean).replace("\n", "\r\n");
      if (german) saved.replace(',', ';').replace('.', ',');
      replaceFile(run.metricsFile(), "\xef\xbb\xbf" + saved.toStdString());
      QCOMPARE(readRuns({run.path()}).at(0)->curves.at("loss").values.size(), 5);
      QCOMPARE(Cli({"resume", run.path().c_str(), "--set", "train.iterations=7"}).status(), 0);
      QVERIFY(readFile(run.metricsFile()).starts_with(clean));
    }
  }
};

KILN_SUITE(SafetyTest);

}  // namespace kiln::test

#include "safety_test.moc"
