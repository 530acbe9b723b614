#include <QTest>

#include <cmath>

#include "engine/base/text.h"
#include "engine/experiment/presets.h"
#include "engine/models/supervised/feeder.h"
#include "engine/models/supervised/predict.h"
#include "engine/models/supervised/probes.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/plain.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

Experiment preset(const std::string& name, const std::vector<std::string>& overrides = {}) {
  return loadExperiment(presetFile(name), overrides);
}

std::map<std::string, double> trained(const Experiment& experiment) {
  Trainer trainer(makeTask(experiment, newDevice("cpu")), experiment.train);
  trainToEnd(trainer);
  return trainer.summary().best;
}

std::string dataFile(const std::string& key, const std::string& name) {
  return key + "=" + (referenceFolder() / "data" / name).string();
}

}  // namespace

class SupervisedTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void residentAndStreamedBatchesAreTheSame() {
    const Experiment experiment = preset("linoss");
    const supervised::Architecture architecture(experiment);
    const supervised::Model model(architecture, data::loadDataset(experiment.data, architecture.form()).schema, 0);
    data::Cases cases;
    for (const std::vector<float>& series : {std::vector<float>{1, 2, 3}, {4}, {5, 6}}) cases.add(series);
    for (const QString& device : deviceNames()) {
      for (const int64_t residentBytes : {0, 24}) {
        supervised::Feeder feeder(model, cases, 3, residentBytes);
        const supervised::Feed feed = feeder.feed();
        Program program = sharedDevice(device).compile({feed.values, feed.mask.value()});
        feeder.put(program, std::array{0, 0, 0});
        program.run();
        feeder.put(program, std::array{2, 1});
        program.run();
        VERIFY_CLOSE(program.output(0), Plain({3, 3, 1}, {5, 4, 4, 6, 0, 0, 0, 0, 0}), 0);
        VERIFY_CLOSE(program.output(1), Plain({3, 3, 1}, {1, 1, 1, 1, 0, 0, 0, 0, 0}), 0);
      }
    }
  }

  void theRateCoolsDown() {
    const Experiment experiment =
        loadExperiment(presetFile("network"), {"train.iterations=8", "train.rate=1e-3", "train.cool_down=0.5"});
    Trainer trainer(makeTask(experiment, newDevice("cpu")), experiment.train);
    QCOMPARE(trainToEnd(trainer).column("rate"), (std::vector{1e-3, 1e-3, 1e-3, 1e-3, 1e-3, 0.75e-3, 0.5e-3, 0.25e-3}));
  }

  void thePresetsBeatTheirBaselines() {
    for (const char* name : {"linoss", "network", "logic_network"})
      QVERIFY2(trained(preset(name, {"train.iterations=700"})).at("test_accuracy") > 0.9, name);
    const auto forecast = trained(preset("forecast", {"train.iterations=300"}));
    QVERIFY(forecast.at("test_rmse") < forecast.at("test_baseline") / 3);
  }

  void publicDataIsLearned() {
    SKIP_WITHOUT_REFERENCE();
    const auto series = [](const std::string& name, int iterations) {
      return trained(preset("linoss", {dataFile("data.train", "timeseries/" + name + "_TRAIN.ts"),
                                       dataFile("data.test", "timeseries/" + name + "_TEST.ts"),
                                       "train.iterations=" + std::to_string(iterations)}));
    };
    QVERIFY(series("ItalyPowerDemand", 1500).at("test_accuracy") > 0.92);
    QVERIFY(series("JapaneseVowels", 600).at("test_accuracy") > 0.9);
    QVERIFY(std::isfinite(series("Covid3Month", 20).at("test_rmse")));
    const auto sunspots =
        trained(preset("forecast", {dataFile("data.train", "timeseries/sunspots.csv"), "data.horizon=1"}));
    QVERIFY(sunspots.at("test_rmse") < sunspots.at("test_baseline"));
    const auto monks = trained(preset(
        "logic_network", {dataFile("data.train", "tables/monks-1.train"), dataFile("data.test", "tables/monks-1.test"),
                          "model.inputs=onehot", "data.validation_share=0", "train.iterations=600"}));
    QVERIFY(monks.at("test_accuracy") >= 0.99);
  }

  void theTestSetNeverChoosesTheModel() {
    for (const double share : {0.0, 0.1}) {
      const Experiment experiment = preset("network", {"train.iterations=300", "train.rate=0.1", "train.check_every=5",
                                                       "data.validation_share=" + std::to_string(share)});
      Trainer trainer(makeTask(experiment, newDevice("cpu")), experiment.train);
      const Metrics metrics = trainToEnd(trainer);
      int best = 300;
      const std::vector<double>& losses = metrics.column("validation_loss");
      for (int i = 1; i <= std::ssize(losses); ++i) best = losses[i - 1] < losses[best - 1] ? i : best;
      QCOMPARE(trainer.summary().bestIteration, best);
      QCOMPARE(trainer.task().evaluate(0).values.at(share > 0 ? 3 : 0), metrics.column("test_loss")[best - 1]);
    }
  }

  void aResumeIsExact_data() { addDeviceRows(); }
  void aResumeIsExact() {
    QFETCH(QString, device);
    for (const Experiment& experiment :
         {preset("forecast", {"train.iterations=30", "model.blocks=1", "train.batch=200"}),
          preset("network", {"train.iterations=30",
                             "model.layers=linear 9, batchnorm, dropout, layernorm, sigmoid, logic 20, groupsum 1"})}) {
      const RunFolder whole(scratchFolder());
      const RunFolder broken(scratchFolder());
      trainToEnd(*startRun(experiment, sharedDevice(device).sibling(), whole.path()));
      auto first = startRun(experiment, sharedDevice(device).sibling(), broken.path());
      for (int i = 0; i < 13; ++i) first->advance();
      first->interrupt();
      trainToEnd(*resumeRun(broken.path(), {}, sharedDevice(device).sibling()));
      QCOMPARE(readFile(broken.modelFile()), readFile(whole.modelFile()));
    }
  }

  void aStoredModelForecastsInTheDatasUnits() {
    std::string table = "day,load\n";
    for (int day = 0; day < 300; ++day)
      table += std::to_string(day) + "," + std::to_string(5000 + 2 * day + 100 * (day % 3)) + "\n";
    const Path file = writeScratchFile("load.csv", table);
    const RunFolder run(scratchFolder());
    trainToEnd(*startRun(
        preset("forecast", {"data.train=" + file.string(), "data.window=6", "data.horizon=2", "train.iterations=500"}),
        newDevice("cpu"), run.path()));
    Device device = newDevice(deviceNames().back());
    TensorFile stored = TensorFile::read(run.modelFile());
    const std::string csv =
        predictFrom(supervised::Model::fromFile(stored, device), device, data::readSource(file)).table();
    QVERIFY(csv.starts_with("after_row,prediction,prediction_2\n6,"));
    const auto last = split(split(trimmed(csv), '\n').back(), ',');
    QCOMPARE(last[0], "300");
    QVERIFY(std::abs(parseReal(last[1]).value_or(0) - 5600) < 15 &&
            std::abs(parseReal(last[2]).value_or(0) - 5702) < 15);

    const auto refusal = [&](const std::function<void(TensorFile&)>& damage) {
      TensorFile copy = stored;
      damage(copy);
      return messageOf<InputError>([&] { supervised::Model::fromFile(copy, device); });
    };
    VERIFY_CONTAINS(refusal([](TensorFile& f) { f.metadata["format"] = "2"; }), "newer");
    VERIFY_CONTAINS(refusal([](TensorFile& f) { f.metadata["model.hidden"] = "17"; }), "encoder.weight");
    VERIFY_CONTAINS(refusal([](TensorFile& f) { f.metadata["schema"] = "{}"; }), "damaged schema");
    VERIFY_CONTAINS(refusal([](TensorFile& f) { f.tensors["head.bias"].bytes.assign(8, '\xff'); }),
                    "head.bias holds NaN");
    replaceFile(run.path() / "data.train.csv", table + "300,1\n301,2\n302,3\n");
    VERIFY_CONTAINS(messageOf<InputError>([&] { resumeRun(run.path(), {}, newDevice("cpu")); }), "holds other data");
  }

  void layersThatCannotWorkAreNamed() {
    const auto fault = [](const std::string& layers) {
      return messageOf<InputError>([&] { makeTask(preset("network", {"model.layers=" + layers}), newDevice("cpu")); });
    };
    VERIFY_CONTAINS(fault("linear 8, rleu"), "layer 2 is \"rleu\"");
    VERIFY_CONTAINS(fault("linear 0.5"), "layer 1 needs its width");
    VERIFY_CONTAINS(fault("linear 8, logic 8"), "need values from 0 to 1");
    VERIFY_CONTAINS(fault("groupsum, relu"), "must come last");
    VERIFY_CONTAINS(fault("linear 2, groupsum"), "2 values for 3 outputs");
    VERIFY_CONTAINS(fault("linear 16384, linear 16384"), "limit of 200 million");
    VERIFY_CONTAINS(messageOf<InputError>([] { preset("network", {"task.steps=3"}); }),
                    "no effect without model.kind = \"logic_ca\"");
  }
};

KILN_SUITE(SupervisedTest);

}  // namespace kiln::test

#include "supervised_test.moc"
