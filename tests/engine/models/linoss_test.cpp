#include <QTest>

#include <cmath>
#include <numbers>

#include "engine/experiment/experiment.h"
#include "engine/models/linoss/oscillator.h"
#include "engine/models/linoss/oscillator_probe.h"
#include "engine/models/supervised/feeder.h"
#include "tests/support/devices.h"
#include "tests/support/plain.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

using linoss::Method;

/// max |error| / max |expected|
double worstError(const Array& actual, const std::vector<double>& expected) {
  double error = 0;
  double largest = 0;
  for (int64_t i = 0; i < actual.size(); ++i) {
    error = std::isnan(actual.at(i)) ? HUGE_VAL : std::max(error, std::abs(actual.at(i) - expected.at(i)));
    largest = std::max(largest, std::abs(expected[i]));
  }
  return error / largest;
}

data::Schema twoClasses() {
  data::Schema schema;
  schema.channels = {{"x"}};
  schema.classes = {"a", "b"};
  schema.length = 20;
  return schema;
}

}  // namespace

class LinossTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void matchesTheAuthorsCode_data() { addDeviceRows(); }
  void matchesTheAuthorsCode() {
    SKIP_WITHOUT_REFERENCE();
    QFETCH(QString, device);
    for (const auto& [name, method] :
         {std::pair{"im", Method::Implicit}, {"imex", Method::Imex}, {"damped", Method::Damped}}) {
      const TensorFile file =
          TensorFile::read(referenceFolder() / (std::string("golden/linoss_") + name + ".safetensors"));
      Random random(1);
      const linoss::Layer layer(method, 5, 7, random);
      const Variable input(file.array("input", DType::F32));
      Pass pass;
      const Tensor output = layer(input, pass);
      const Tensor loss = sum(output * constant(file.array("grad_output", DType::F32)));
      std::vector<std::string> names{"output", "grad_input"};
      std::vector<Tensor> tensors{output, grad(loss, input)};
      layer.visit([&](const std::string& own, const Variable& variable, Module::Role /*role*/) {
        sharedDevice(device).write(variable, file.array(own, variable.type()));
        names.push_back("grad_" + own);
        tensors.push_back(grad(loss, variable));
      });
      QCOMPARE(names.size(), method == Method::Damped ? 8 : 7);
      Program program = sharedDevice(device).compile(tensors);
      program.run();
      for (size_t i = 0; i < names.size(); ++i) {
        const double error = worstError(program.output(i), Plain(file.array(names[i], DType::F32)).values);
        QVERIFY2(error < 1e-4, qPrintable(QString("%1 %2: %3").arg(name, names[i].c_str()).arg(error)));
      }
    }
  }

  void aLongScanStaysAccurate_data() { addDeviceRows(); }
  void aLongScanStaysAccurate() {
    QFETCH(QString, device);
    Random random(3);
    const Array force = randomArray({50'000, 8}, random);
    const Array stiffness = randomArray({8}, random, 0.001F, 1);
    for (const auto& [least, limit] :
         {std::pair{0.99F, 3e-5}, {1.F, 3e-3}}) {  // Without fading, errors of phase add up.
      const Array retention = randomArray({8}, random, least, least < 1 ? 0.999F : 1);
      const Array positions =
          sharedDevice(device).eval(linoss::oscillate(constant(retention), constant(stiffness), constant(force)));
      const double error =
          worstError(positions, plainOscillate(Plain(retention), Plain(stiffness), Plain(force)).values);
      qInfo("retention from %g: error %.2g", least, error);
      QVERIFY(error < limit);
    }
  }

  void imexIsKeptStable() {
    Random random(1);
    const linoss::Layer layer(Method::Imex, 2, 3, random);
    layer.visit([&](const std::string& name, const Variable& variable, Module::Role /*role*/) {
      if (name == "A") sharedDevice("cpu").write(variable, Array({3}, {20, 100, 1e6}));
    });
    Pass pass;
    QVERIFY(sharedDevice("cpu").eval(max(abs(layer(ones({5000, 2}), pass)))).item() < 100);
  }

  void paddingChangesNothing() {
    const Experiment experiment = overridden(Experiment(*findFamily("linoss")), {"model.dropout=0"}, "");
    const supervised::Model model(supervised::Architecture(experiment), twoClasses(), 1);
    Random random(2);
    const Tensor values = constant(randomArray({12, 3, 1}, random));
    const supervised::Feed padded{pad(values, 0, 0, 8, 55), pad(ones({12, 3, 1}), 0, 0, 8)};
    for (const bool training : {true, false}) {
      Pass pass{.training = training};
      VERIFY_CLOSE(sharedDevice("cpu").eval(model.net()(padded, pass)),
                   Plain(sharedDevice("cpu").eval(model.net()({values, {}}, pass))), 1e-4);
    }
  }

  void theProbeDescribesWhatTheOscillatorsDo() {
    Random random(5);
    const linoss::Net net({.method = Method::Damped, .blocks = 1, .hidden = 3, .oscillators = 1}, twoClasses(), random);
    data::Cases tone;
    std::vector<float> series(64);
    for (size_t i = 0; i < series.size(); ++i)
      series[i] = std::sin(static_cast<float>(i) * std::numbers::pi_v<float> / 4);
    tone.add(series);
    Device& cpu = sharedDevice("cpu");
    const auto probe = linoss::OscillatorWatch(cpu, net, tone)();
    QCOMPARE(probe->frequencies[7], 0.125);
    QVERIFY(std::abs(probe->dataAmplitude[7] - 1) < 1e-4);

    // The answer to an impulse on each channel: [steps, in, out].
    const linoss::Layer::Discrete system = net.systems()[0];
    const Tensor answer = matmul(
        linoss::oscillate(system.retention, system.stiffness, pad(expandDims(system.in, 0), 0, 0, 8191)), system.out);
    const Array gain = cpu.eval(sqrt(sum(square(rfft(answer, 0)), {1, 2, 3}) / 3));
    for (const int bin : {1, 8, 30})
      QVERIFY(std::abs(probe->blocks[0].response[bin - 1] / gain.at(int64_t{128} * bin) - 1) < 1e-2);
    const std::complex<double> root = probe->blocks[0].eigenvalues[0];
    const Plain y(cpu.eval(answer));
    QVERIFY(std::abs(y[{9, 0, 0}] - 2 * root.real() * y[{8, 0, 0}] + std::norm(root) * y[{7, 0, 0}]) < 1e-5);
    QVERIFY(std::abs(std::pow(std::abs(root), linoss::halfLifeOf(root)) - 0.5) < 1e-9);
  }
};

KILN_SUITE(LinossTest);

}  // namespace kiln::test

#include "linoss_test.moc"
