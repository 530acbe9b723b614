#include "engine/train/worker.h"

#include "engine/automata/play_worker.h"
#include "engine/automata/preview.h"
#include "engine/gates/gate_probes.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/rules.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

using namespace automata;

/// Collects a worker's news, as a window would.
struct Watcher {
  explicit Watcher(const Worker::Opener& open, bool paused = false) : worker(open, paused) {}

  bool waitUntil(const std::function<bool()>& done) {
    return QTest::qWaitFor(
        [&] {
          news = worker.poll();
          if (news.log.restarted) losses.clear();
          for (const MetricRow& row : news.log.rows) losses.push_back(row[lossColumn]);
          events.insert(events.end(), news.log.events.begin(), news.log.events.end());
          if (news.snapshot) snapshot = news.snapshot;
          return done();
        },
        120'000);
  }

  Worker worker;
  Worker::News news;
  std::vector<double> losses;
  std::vector<RunEvent> events;
  std::shared_ptr<const Snapshot> snapshot = std::make_shared<Snapshot>();
};

Experiment endless() {
  Experiment experiment = smallCheckerboard();
  experiment.train.iterations = 10'000'000;
  experiment.train.stopWhenSolved = false;
  return experiment;
}

}  // namespace

class WorkerTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void playRunsBesideItsCommands() {
    PlayWorker worker([] { return newDevice("cpu"); });
    worker.send([](Playground& playground) { playground.restart(storedRule("life"), {}); });
    worker.setSpeed(std::numeric_limits<double>::infinity());
    std::shared_ptr<const World> world;
    const auto reaches = [&](const std::function<bool()>& state) {
      if (auto newer = worker.poll().world) world = std::move(newer);
      return world && state();
    };
    QTRY_VERIFY_WITH_TIMEOUT(reaches([&] { return world->step > 50; }), 60'000);
    worker.send([](Playground& playground) { playground.brush(Brush::HoldDead, 0, 0, 64, 64); });
    QTRY_VERIFY_WITH_TIMEOUT(reaches([&] { return world->state.bits() == BitPlanes(1, world->state.cells()); }),
                             60'000);
  }
  void watchingChangesNoLoss_data() { addDeviceRows(); }
  void watchingChangesNoLoss() {
    QFETCH(QString, device);
    Experiment experiment = endless();
    experiment.train.iterations = 30;
    const auto open = [&] {
      return std::make_unique<Trainer>(makeTask(experiment, newDevice(device)), experiment.train);
    };
    Watcher watcher(open, true);
    watcher.worker.watch({RolloutProbe::name, GateProbe::name, GradientProbe::name});
    for (int i = 1; i <= 10; ++i) {
      watcher.worker.step();
      QVERIFY(watcher.waitUntil([&] { return watcher.snapshot->name.iteration == i; }));
    }
    const auto gradients = watcher.snapshot->find<GradientProbe>();
    QVERIFY(gradients->agreement > 0 && gradients->agreement < 1);
    QCOMPARE(gradients->byLayer.size(), 9);
    QCOMPARE(watcher.snapshot->find<RolloutProbe>()->hard.shape(), (Shape{9, 1, 6, 6}));
    watcher.worker.resume();
    QVERIFY(watcher.waitUntil([&] { return watcher.news.summary.status != RunStatus::Running; }));

    const Metrics unwatched = trainToEnd(*open());
    QVERIFY(watcher.losses == unwatched.column("loss"));
    // The probe after iteration 10 shows the gradient that iteration 11 takes.
    const double norm = std::sqrt(
        std::inner_product(gradients->byLayer.begin(), gradients->byLayer.end(), gradients->byLayer.begin(), 0.0));
    QVERIFY(std::abs(norm / unwatched.column("gradient_norm")[10] - 1) < 1e-4);
  }

  void commandsTakeEffectBetweenSteps() {
    const RunFolder folder(scratchFolder());
    Experiment experiment = endless();
    Watcher watcher([&] { return startRun(endless(), newDevice("cpu"), folder.path()); });
    QVERIFY(watcher.waitUntil([&] { return watcher.losses.size() > 20; }));
    watcher.worker.pause();
    QVERIFY(watcher.waitUntil([&] { return watcher.news.paused; }));
    const int paused = watcher.news.summary.iterations;
    QCOMPARE(watcher.losses.size(), paused);

    Experiment wanted = experiment;
    wanted.train.rate = 0.03;
    watcher.worker.reconfigure(liveChange(experiment, wanted).value());
    watcher.worker.step();
    QVERIFY(watcher.waitUntil([&] { return std::ssize(watcher.losses) == paused + 1; }));
    QCOMPARE(watcher.events, (std::vector<RunEvent>{{paused, "rate 0.1 → 0.03"}}));
    watcher.worker.quit();
    QVERIFY(watcher.waitUntil([&] { return watcher.news.exited; }));
    QCOMPARE(folder.readSummary().status, RunStatus::Interrupted);
    QCOMPARE(folder.readSummary().iterations, paused + 1);
    QCOMPARE(loadExperiment(folder.experimentFile()).train.rate, 0.03);
  }

  void aFollowerKeepsUpWithATrainer() {
    const Path folder = scratchFolder();
    Watcher trainer([&] { return startRun(endless(), newDevice("cpu"), folder); });
    QVERIFY(trainer.waitUntil([&] { return !trainer.losses.empty(); }));
    Watcher follower([&] { return followRun(folder, newDevice("cpu")); });
    follower.worker.watch({GateProbe::name});
    QVERIFY(follower.waitUntil([&] { return follower.losses.size() > 50; }));
    QCOMPARE(follower.news.summary.status, RunStatus::Running);
    trainer.worker.interrupt();
    QVERIFY(trainer.waitUntil([&] { return trainer.news.summary.status == RunStatus::Interrupted; }));
    QVERIFY(follower.waitUntil([&] { return follower.snapshot->name.choice == ModelChoice::Best; }));
    QCOMPARE(follower.snapshot->name.iteration, trainer.news.summary.bestIteration);
    follower.worker.show(ModelChoice::Latest);
    QVERIFY(follower.waitUntil([&] { return follower.snapshot->name.iteration == trainer.news.summary.iterations; }));
    QVERIFY(follower.waitUntil([&] { return follower.news.summary.status == RunStatus::Interrupted; }));
    QCOMPARE(follower.losses.size(), trainer.losses.size());
    QCOMPARE(static_cast<float>(follower.losses.back()), static_cast<float>(trainer.losses.back()));
  }

  void earlierModelsCanBeShownWithoutChangingTheRun() {
    const Path folder = scratchFolder();
    Watcher watcher([&] {
      std::unique_ptr<Trainer> trainer = startRun(endless(), newDevice("cpu"), folder);
      trainer->keepModels();
      return trainer;
    });
    watcher.worker.watch({GateProbe::name});
    QVERIFY(watcher.waitUntil([&] { return watcher.snapshot->kept.size() >= 3; }));
    QCOMPARE(watcher.snapshot->kept[2], 50);
    watcher.worker.show(ModelChoice::Kept, 20);
    QVERIFY(watcher.waitUntil([&] { return watcher.snapshot->name.text() == "kept model, iteration 20"; }));
    const std::string keptModel = watcher.snapshot->model->encode();
    watcher.worker.show(ModelChoice::Best);
    QVERIFY(watcher.waitUntil([&] { return watcher.snapshot->name.choice == ModelChoice::Best; }));
    const size_t seen = watcher.losses.size();
    QVERIFY(watcher.waitUntil([&] { return watcher.losses.size() > seen + 10; }));

    Trainer unwatched(makeTask(endless(), newDevice("cpu")), endless().train);
    for (size_t iteration = 1; iteration <= seen + 10; ++iteration) {
      unwatched.advance();
      QCOMPARE(unwatched.takeLog().rows.at(0)[lossColumn], watcher.losses[iteration - 1]);
      if (iteration == 20) QVERIFY(unwatched.task().model().encode() == keptModel);
    }
  }

  void aFailureToStartIsReported() {
    Watcher watcher([] { return followRun(scratchFolder(), newDevice("cpu")); });
    QVERIFY(watcher.waitUntil([&] { return watcher.news.exited; }));
    QVERIFY(watcher.news.failure);
    VERIFY_CONTAINS(messageOf<InputError>([&] { std::rethrow_exception(watcher.news.failure); }),
                    "is not a run folder");
  }
};

KILN_SUITE(WorkerTest);

}  // namespace kiln::test

#include "worker_test.moc"
