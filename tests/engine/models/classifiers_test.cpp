#include <QTest>

#include "engine/experiment/presets.h"
#include "engine/models/network/gates/trees.h"
#include "engine/models/supervised/feeder.h"
#include "engine/models/supervised/tiles.h"
#include "engine/runs/runs.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/pictures.h"
#include "tests/support/plain.h"
#include "tests/support/suite.h"

namespace kiln::test::classifiers {
namespace {

constexpr const char* wired = "wired 60, groupsum 3";
constexpr const char* deep = "wired 90, wired 60, groupsum 3";
constexpr const char* trees = "trees 6 3x3 padded, trees 8 2x2, forest 48, groupsum 2";
constexpr const char* floats = "conv 4 3x3 padded, batchnorm, maxpool 2, relu, conv 5 2x2, meanpool 2";

Experiment onLines(const std::string& layers, std::vector<std::string> overrides = {}) {
  overrides.insert(overrides.begin(),
                   {trainingLines(), "model.layers=" + layers, "train.batch=40", "train.iterations=150",
                    "train.rate=0.1", "data.shift=0.5", "data.distortion=0.1"});
  return loadExperiment(presetFile(layers == floats ? "picture_network" : "mnist"), overrides);
}

/// The features of the first cases, as [pixels, batch, features].
Array fed(const Experiment& experiment, const QString& device, int64_t residentBytes, const data::Augmentation& most) {
  const supervised::Architecture architecture(experiment);
  const data::Dataset dataset = data::loadDataset(experiment.data, architecture.form());
  const supervised::Model model(architecture, dataset.schema, 0);
  const data::Cases lines = linePictures(3);
  const data::Cases encoded = encode(lines, dataset.schema);
  supervised::Feeder feeder(model, encoded, 40, residentBytes);
  Program program = sharedDevice(device).compile({feeder.feed(most).values});
  feeder.put(program, std::array{2, 0});
  program.run();
  return program.output();
}

}  // namespace

class ClassifiersTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void everyKindLearnsLines_data() {
    QTest::addColumn<QString>("layers");
    for (const char* layers : {wired, deep, trees, floats}) QTest::newRow(layers) << layers;
  }

  void everyKindLearnsLines() {
    QFETCH(QString, layers);
    const Experiment experiment = onLines(layers.toStdString(), {"train.iterations=400"});
    Trainer trainer(makeTask(experiment, newDevice("cpu")), experiment.train);
    trainToEnd(trainer);
    QVERIFY2(trainer.summary().best.at("test_accuracy") > 0.85,
             qPrintable(QString::number(trainer.summary().best.at("test_accuracy"))));
    // When hardening has ended, the soft gates are the hard ones.
    if (experiment.hasGates())
      QCOMPARE(trainer.summary().best.at("test_soft_accuracy"), trainer.summary().best.at("test_accuracy"));
  }

  void theFusedKernelsRunAndBothDevicesAgree_data() { everyKindLearnsLines_data(); }
  void theFusedKernelsRunAndBothDevicesAgree() {
    QFETCH(QString, layers);
    const Experiment experiment = onLines(layers.toStdString());
    const auto [loss, gradient] = makeTask(experiment, newDevice("cpu"))->lossAndGradient(3);
    const auto [otherLoss, otherGradient] =
        makeTask(experiment, sharedDevice(deviceNames().back()).sibling())->lossAndGradient(3);
    QVERIFY(std::abs(loss - otherLoss) < 1e-4 * loss);
    QVERIFY(relativeError(otherGradient.floats(), Plain(gradient).values) < 2e-2);
    if (!experiment.hasGates()) return;
    Kernels without = builtinKernels();
    without.cpu.add<network::GateTreesGradient>(
        [](const auto& /*op*/, auto& /*context*/) -> CpuKernel { throw Error("it is fused"); });
    VERIFY_CONTAINS(messageOf([&] { makeTask(experiment, newDevice("cpu", without))->step(1, experiment.train); }),
                    "it is fused");
  }

  void tilesTakeTurnsOnAGpuWhenTheirGradientsAreMany() {
    using supervised::tileCases;
    const network::TreeShape shape{.trees = 20'000, .depth = 3, .channels = 500, .groups = 4};
    Random random(1);
    Array wires({DType::I32, {8, shape.trees, 1}});
    for (int32_t& wire : wires.ints()) wire = random.below(shape.channels);
    const Tensor inputs = constant(randomArray({11, shape.channels, tileCases}, random, 0, 1));
    const Tensor coefficients = constant(randomArray({shape.gates(), 4}, random, -1, 1));
    const Tensor sums = makeOp<network::GateTrees>(
        {inputs, coefficients, constant(wires), coefficients, constant(network::readersOf(wires, shape.channels))},
        shape, true);
    const std::vector<Tensor> gradients =
        grad(sum(sums * constant(randomArray(sums.shape(), random))), {inputs, coefficients});
    Program reference = sharedDevice("cpu").compile(gradients);
    Program other = sharedDevice(deviceNames().back()).compile(gradients);
    reference.run();
    other.run();
    for (const size_t index : {0, 1}) VERIFY_CLOSE(other.output(index), Plain(reference.output(index)), 1e-3);
  }

  void picturesAreFedAsBitsFromTheDeviceOrABatchAtATime_data() { addDeviceRows(); }
  void picturesAreFedAsBitsFromTheDeviceOrABatchAtATime() {
    QFETCH(QString, device);
    const data::Cases lines = linePictures(3);
    const auto levelAt = [&](int64_t item, int64_t pixel) { return lines.pixelsOf(item == 0 ? 2 : 0)[pixel] / 16; };
    const Plain thermometer({120, 40, 15}, [&](const Index& i) { return levelAt(i[1], i[0]) > i[2]; });
    const Plain oneHot({120, 40, 16}, [&](const Index& i) { return levelAt(i[1], i[0]) == i[2]; });
    VERIFY_CLOSE(fed(onLines(wired, {"model.levels=16"}), device, 1 << 20, {}), thermometer, 0);
    VERIFY_CLOSE(fed(onLines(wired, {"model.levels=16", "model.inputs=onehot"}), device, 0, {}), oneHot, 0);

    const Plain mirrored(fed(onLines(wired), device, 1 << 20, {.mirrors = true}));
    std::array<int, 2> counts{};
    for (int64_t item = 1; item < 40; ++item) {
      for (const int side : {0, 1}) {
        bool isSame = true;
        for (int64_t pixel = 0; pixel < 120; ++pixel) {
          const int64_t source = side == 0 ? pixel : pixel / 12 * 12 + 11 - pixel % 12;
          isSame = isSame && (mirrored[{pixel, item, 0}] == 1) == (lines.pixelsOf(0)[source] > 63);
        }
        counts.at(side) += isSame ? 1 : 0;
      }
    }
    QVERIFY(counts[0] + counts[1] == 39 && counts[0] > 8 && counts[1] > 8);
  }

  void redrawingKeepsTheBetterHalf() {
    const auto afterSteps = [](int every) {
      const Experiment experiment = onLines(wired, {"model.redraw_every=" + std::to_string(every)});
      const std::unique_ptr<Task> task = makeTask(experiment, newDevice("cpu"));
      for (int iteration = 1; iteration <= 5; ++iteration) task->step(iteration, experiment.train);
      const TensorFile model = task->model();
      return std::pair(model.array("layers.0.candidates", DType::I32), model.array("layers.0.wire_logits", DType::F32));
    };
    const auto [oldWires, oldLogits] = afterSteps(0);
    const auto [wires, logits] = afterSteps(5);
    int moved = 0;
    for (int64_t at = 0; at < wires.size(); ++at) {
      const std::span<const float> leaf = oldLogits.floats().subspan(at - at % 16, 16);
      const bool isKept = std::ranges::count_if(leaf, [&](float other) { return other > leaf[at % 16]; }) < 8;
      QCOMPARE(logits.floats()[at], isKept ? leaf[at % 16] : std::ranges::max(leaf) - 3);
      QVERIFY(wires.ints()[at] >= 0 && wires.ints()[at] < 120 && (!isKept || wires.at(at) == oldWires.at(at)));
      moved += wires.at(at) != oldWires.at(at) ? 1 : 0;
    }
    QVERIFY(moved > 0.45 * static_cast<double>(wires.size()));
  }

  void aRunResumesExactlyWithoutItsFirstFiles_data() { addDeviceRows(); }
  void aRunResumesExactlyWithoutItsFirstFiles() {
    QFETCH(QString, device);
    const Experiment experiment = onLines(deep, {"train.iterations=30", "model.redraw_every=4"});
    const RunFolder whole(scratchFolder());
    const RunFolder broken(scratchFolder());
    trainToEnd(*startRun(experiment, sharedDevice(device).sibling(), whole.path()));
    auto first = startRun(experiment, sharedDevice(device).sibling(), broken.path());
    for (int i = 0; i < 13; ++i) first->advance();
    first->interrupt();
    std::filesystem::remove_all(Path(experiment.data.train).parent_path());
    trainToEnd(*resumeRun(broken.path(), {}, sharedDevice(device).sibling()));
    QCOMPARE(readFile(broken.modelFile()), readFile(whole.modelFile()));
  }

  void aClassReadsThePixelsOfItsLine() {
    const Experiment experiment = onLines("wired 300, groupsum 8");
    Trainer trainer(makeTask(experiment, newDevice("cpu")), experiment.train);
    trainToEnd(trainer);
    const auto probe = std::dynamic_pointer_cast<const SheetProbe>(trainer.task().probe(SheetProbe::name, 0));
    const auto along = [&](int group, const std::vector<int>& pixels) {
      double total = 0;
      for (const int pixel : pixels) total += probe->sheets.at(1).pictures.at(group).cells.at(pixel);
      return total;
    };
    const std::vector lying{50, 55, 56, 62, 67, 68};
    const std::vector standing{28, 29, 30, 88, 89, 90};
    QVERIFY(along(0, lying) > 0 && along(0, standing) < 0);
    QVERIFY(along(1, lying) < 0 && along(1, standing) > 0);
  }

  void layersThatDoNotSuitAreNamed() {
    const auto fault = [](const std::string& layers, const std::vector<std::string>& more = {}) {
      return messageOf<InputError>([&] { makeTask(onLines(layers, more), newDevice("cpu")); });
    };
    VERIFY_CONTAINS(fault("trees 4 3x5"), "layer 1 needs a square field");
    VERIFY_CONTAINS(fault("wired 30 3x3"), "layer 1 needs its gates");
    VERIFY_CONTAINS(fault("trees 4 5x5, trees 4 5x5"), "layer 2 leaves nothing of a picture of 4×3");
    VERIFY_CONTAINS(fault("wired 30, trees 4"), "may only follow the picture or other trees");
    VERIFY_CONTAINS(fault("linear 8, conv 4"), "layer 2 needs a picture, but a layer before it has flattened that");
    VERIFY_CONTAINS(fault(wired, {"model.candidates=12"}), "multiple of 8");
    const auto other = [](const std::string& preset, const std::string& setting) {
      return messageOf<InputError>([&] { makeTask(loadExperiment(presetFile(preset), {setting}), newDevice("cpu")); });
    };
    VERIFY_CONTAINS(other("network", "model.layers=conv 4"), "needs pictures, and the data holds none");
    VERIFY_CONTAINS(other("linoss", trainingLines(30)), "holds pictures, which need a network");
  }
};

KILN_SUITE(ClassifiersTest);

}  // namespace kiln::test::classifiers

#include "classifiers_test.moc"
