#include <QTest>

#include <cmath>

#include "engine/gates/gate_verdict.h"
#include "engine/train/stall_watch.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

/// A made-up run of an automaton, whose plateau is at a loss of 100.
struct History {
  Metrics metrics{{"iteration", "seconds", "loss", "hardness", "hard_loss", "wrong"}};
  std::vector<RunEvent> events;
  RunSummary summary;
  TrainSettings settings;

  /// The loss falls evenly, and the hard circuit is as good as the soft one unless it is given.
  void add(int iterations, double from, double to, std::optional<double> hard = std::nullopt) {
    for (int i = 0; i < iterations; ++i) {
      const double loss = std::lerp(from, to, static_cast<double>(i) / iterations);
      ++summary.iterations;
      metrics.append({static_cast<double>(summary.iterations), 0, loss, 0, hard.value_or(loss), 1});
    }
  }

  [[nodiscard]] Verdict verdict() const {
    const TaskInfo task{.device = {}, .stepColumns = {}, .evaluationColumns = {}, .plateauLoss = 100};
    return diagnoseGates({metrics, events, summary, task, settings, {}});
  }
};

}  // namespace

class VerdictTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aNewAttemptIsJudgedByItself() {
    History run;
    run.add(800, 40, 40);
    QCOMPARE(run.verdict().title, "Stalled");
    run.events.push_back({800, "stall: restarted"});
    QCOMPARE(run.verdict().title, "Starting again");
    run.add(60, 90, 50);
    QCOMPARE(run.verdict().title, "Learning");
    run.summary.status = RunStatus::Interrupted;
    QCOMPARE(run.verdict().title, "Stopped");
  }

  void aGapIsNamedWithItsRemedy() {
    History run;
    run.settings.harden = false;
    run.add(100, 3, 2, 30);
    QCOMPARE(run.verdict().state, Verdict::State::Gap);
    VERIFY_CONTAINS(run.verdict().advice.c_str(), "Turn on hardening");
  }

  void solvedComesWithTheMeasuredErrorAndAnyMending() {
    History run;
    run.summary.solved = true;
    run.summary.bestScore = 0.0625;
    VERIFY_CONTAINS(run.verdict().advice.c_str(), "0.0625 wrong values per start");
    run.summary.bestScore = 0;
    VERIFY_CONTAINS(run.verdict().advice.c_str(), "right on every start that was tried.");
    run.summary.mending = {40, 18};
    QCOMPARE(run.verdict().title, "Solved by mending");
    VERIFY_CONTAINS(run.verdict().advice.c_str(), "As trained, it gets 18 wrong");
  }

  void anAttemptAtItsBestIsNotRestarted() {
    const TrainSettings settings{.iterations = 10'000, .patience = 400, .checkEvery = 25};
    StallWatch watch(100);
    int iteration = 25;
    // Each score is a record, but none by enough to count as progress.
    for (; iteration <= 1000; iteration += 25) {
      watch.noteScore(iteration, 100 - iteration / 100.0);
      QVERIFY(!watch.alarm(iteration, settings));
    }
    for (; !watch.alarm(iteration, settings); iteration += 25) watch.noteScore(iteration, 95);
    QCOMPARE(iteration, 1100);
  }
};

KILN_SUITE(VerdictTest);

}  // namespace kiln::test

#include "verdict_test.moc"
