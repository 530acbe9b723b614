#include "engine/circuit/simulator.h"
#include "engine/models/logic_ca/model/rule.h"
#include "engine/models/logic_ca/rollout/rollout.h"
#include "engine/models/neural_ca/model/rule.h"
#include "engine/models/neural_ca/training/judge.h"
#include "engine/nn/optimizers.h"
#include "tests/support/devices.h"
#include "tests/support/plain.h"
#include "tests/support/suite.h"

namespace kiln::test {

/// Against numbers computed in float64 by the paper's own code.
class GoldenTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void neuralAutomataMatch_data() { addDeviceRows(); }
  void neuralAutomataMatch() {
    SKIP_WITHOUT_REFERENCE();
    QFETCH(const QString, device);
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(referenceFolder() / "golden")) {
      if (!entry.path().filename().string().starts_with("neural_ca_")) continue;
      ++files;
      const TensorFile file = TensorFile::read(entry.path());
      const auto stored = [&](const std::string& name) { return constant(file.array(name, DType::F32)); };
      const auto rule = neural_ca::Rule::fromFile(file);
      const auto weights = neural_ca::constants(rule.weights);
      const Tensor steps = cast(constant(Array({}, {static_cast<float>(rule.steps)})), DType::I32);
      const Tensor end = neural_ca::rollout(rule.dynamics(), weights, stored("start"), stored("fire"), steps, true);
      const Tensor loss = mean(neural_ca::pictureLosses(end, stored("target")));
      std::vector<Tensor> outputs = grad(loss, {weights.begin(), weights.end()});
      outputs.insert(outputs.end(), {loss, max(abs(end - stored("end")))});
      Program program = sharedDevice(device).compile(outputs);
      program.run();
      for (int i = 0; i < 4; ++i) {
        const Plain expected(file.array(std::string("grad.") + neural_ca::weightNames.at(i), DType::F32));
        QVERIFY2(relativeError(program.output(i).floats(), expected.values) < 1e-4, entry.path().c_str());
      }
      QVERIFY(std::abs(program.output(4).item() / file.array("loss", DType::F32).item() - 1) < 1e-4);
      QVERIFY(program.output(5).item() < 1e-4);
    }
    QCOMPARE(files, 3);
  }

  void matches_data() {
    QTest::addColumn<QString>("device");
    QTest::addColumn<QString>("name");
    for (const QString& device : deviceNames()) {
      for (const char* name : {"zero", "periodic", "async", "paper_size"})
        QTest::addRow("%s, %s", qPrintable(device), name) << device << name;
    }
  }

  void matches() {
    SKIP_WITHOUT_REFERENCE();
    QFETCH(QString, device);
    QFETCH(QString, name);
    Device& on = sharedDevice(device);
    const TensorFile file =
        TensorFile::read(referenceFolder() / ("golden/logic_ca_" + name.toStdString() + ".safetensors"));
    const auto rule = logic_ca::Rule::fromFile(file);
    const auto byChannel = [&](const char* tensor) {
      return transpose(constant(file.array(tensor, DType::F32)), {3, 0, 1, 2});
    };
    const auto fire =
        file.tensors.contains("fire") ? std::optional(constant(file.array("fire", DType::F32))) : std::nullopt;
    const auto last = [&](const Tensor& coefficients) {
      return select(rollout(rule.wiring, rule.boundary, rule.steps, coefficients, byChannel("start"), fire), 0, -1);
    };

    const Variable logits(rule.logits);
    const Tensor soft = last(softCoefficients(logits));
    const Tensor loss = sum(square(slice(soft, 0, 0, byChannel("target").size(0)) - byChannel("target")));
    const AdamW optimizer({logits}, 0.01, {.beta2 = 0.99});
    const std::vector<Tensor> gradients = optimizer.gradients(loss);
    const Tensor hardError = max(abs(last(hardCoefficients(logits)) - byChannel("hard")));
    Program step = on.compile({loss, gradients[0], max(abs(soft - byChannel("soft"))), hardError},
                              optimizer.apply(clipByValue(gradients, 100), 0.05));
    step.run();
    QVERIFY(std::abs(step.output(0).item() / file.array("loss", DType::F32).item() - 1) < 1e-4);
    QVERIFY(step.output(2).item() < 1e-4);
    QCOMPARE(step.output(3).item(), 0);
    std::vector<double> expected;
    for (const std::string kind : {"grad.perceive.", "grad.update."}) {
      for (int i = 0; file.tensors.contains(kind + std::to_string(i) + ".logits"); ++i) {
        std::ranges::copy(Plain(file.array(kind + std::to_string(i) + ".logits", DType::F32)).values,
                          std::back_inserter(expected));
      }
    }
    QVERIFY(relativeError(step.output(1).floats(), expected) < 1e-3);
    for (int i = 0; name != "paper_size" && i < 20; ++i, step.run()) {
      QVERIFY(std::abs(step.output(0).item() / file.array("adamw.losses", DType::F32).at(i) - 1) < 1e-3);
    }

    const Array start = on.eval(byChannel("start"));
    const Shape& shape = start.shape();
    Simulator simulator(
        {static_cast<int>(shape[1]), static_cast<int>(shape[2]), static_cast<int>(shape[3]), rule.boundary});
    BitPlanes state(start);
    const BitPlanes masks(on.eval(fire.value_or(ones({rule.steps, simulator.grid().cells()}))));
    simulator.load(rule.netlist(rule.wiring->channels));
    for (int i = 0; i < rule.steps; ++i) simulator.step(state, masks.plane(i));
    QCOMPARE(state.differences(BitPlanes(on.eval(byChannel("hard")))), 0);
  }
};

KILN_SUITE(GoldenTest);

}  // namespace kiln::test

#include "golden_test.moc"
