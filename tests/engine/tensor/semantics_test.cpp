#include <cmath>

#include "engine/tensor/ops.h"
#include "tests/support/devices.h"
#include "tests/support/plain.h"
#include "tests/support/suite.h"

namespace kiln::test {

class SemanticsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void mistakesNameTheOpAndTheShapes() {
    const Tensor a = zeros({2, 3});
    const Tensor b = zeros({4});
    VERIFY_CONTAINS(messageOf([&] { a + b; }), "add(f32[2, 3], f32[4]): the shapes do not broadcast");
    VERIFY_CONTAINS(messageOf([&] { matmul(a, b); }), "matmul(f32[2, 3], f32[4]): the inner sizes differ");
    VERIFY_CONTAINS(messageOf([&] { reshape(a, {4, -1}); }), "reshape(f32[2, 3]): cannot become [4, -1]");
    VERIFY_CONTAINS(messageOf([&] { reshape(a, {7}); }), "reshape(f32[2, 3]): cannot become [7]");
    VERIFY_CONTAINS(messageOf([&] { sum(a, 2); }), "sum(f32[2, 3]): there is no axis 2");
    VERIFY_CONTAINS(messageOf([&] { mean(a, {1, -1}); }), "mean(f32[2, 3]): an axis is named twice");
    VERIFY_CONTAINS(messageOf([&] { max(zeros({0})); }), "max(f32[0]): an empty axis");
    VERIFY_CONTAINS(messageOf([&] { concatenate({a, b}); }), "concatenate(f32[2, 3], f32[4])");
    VERIFY_CONTAINS(messageOf([&] { transpose(a, {0, 0}); }), "transpose(f32[2, 3])");
    VERIFY_CONTAINS(messageOf([&] { gather(a, b); }), "gather(f32[2, 3], f32[4]): indices must be integers");
    VERIFY_CONTAINS(messageOf([&] { fft(a); }), "fft(f32[2, 3])");
    VERIFY_CONTAINS(messageOf([&] { grad(a, a); }), "grad(f32[2, 3]): the loss must be a single float");
    VERIFY_CONTAINS(messageOf([&] { zeros({1 << 20, 1 << 20}); }), "more than 2147483647 elements");
  }

  void aBadIndexThrowsAndTheProgramLivesOn_data() { addDeviceRows(); }
  void aBadIndexThrowsAndTheProgramLivesOn() {
    QFETCH(QString, device);
    const Input index({1}, DType::I32);
    const Tensor x = constant(Array({3}, {5, 6, 7}));
    for (const Tensor& y : {gather(x, index), gatherAlongAxis(x, index, 0), slice(scatterAdd(x, index, 0.0), 0, 2)}) {
      Program program = sharedDevice(device).compile({y});
      for (const int bad : {3, -4}) {
        program.set(index, bad);
        VERIFY_CONTAINS(messageOf([&] { program.run(); }), "an index is out of range");
      }
      program.set(index, -1);
      program.run();
      QCOMPARE(program.output().item(), 7);
    }
  }

  void longSumsKeepTheirPrecision_data() { addDeviceRows(); }
  void longSumsKeepTheirPrecision() {
    QFETCH(QString, device);
    const Tensor x = ones({20'000'000});
    QCOMPARE(sharedDevice(device).eval(select(cumsum(x, 0), 0, -1)).item(), 2e7);
    QCOMPARE(sharedDevice(device).eval(sum(x)).item(), 2e7);
  }

  void longTransformsFindTheirTone_data() { addDeviceRows(); }
  void longTransformsFindTheirTone() {
    QFETCH(QString, device);
    for (const int n : {10007, 1 << 16}) {
      const Tensor wave = cos(remainder(arange(n) * 123, n) * (2 * M_PI / n));
      const Tensor bins = rfft(wave);
      QCOMPARE(sharedDevice(device).eval(argmax(realPart(bins))).item(), 123);
      QVERIFY2(sharedDevice(device).eval(max(abs(irfft(bins, n) - wave))).item() < 1e-4,
               qPrintable(QString::number(n)));
      const Tensor columns = stack({wave, -wave, 2 * wave}, 1);
      QVERIFY2(sharedDevice(device).eval(max(abs(irfft(rfft(columns, 0), n, 0) - columns))).item() < 1e-4,
               qPrintable(QString::number(n)));
      QCOMPARE(sharedDevice(device).eval(argmin(select(realPart(rfft(columns, 0)), 1, 1))).item(), 123);
    }
  }

  void randomTensorsHaveTheirDistributions_data() { addDeviceRows(); }
  void randomTensorsHaveTheirDistributions() {
    QFETCH(QString, device);
    const auto near = [&](const Tensor& x, double expected) {
      return std::abs(sharedDevice(device).eval(x).item() - expected) < 0.01;
    };
    const Shape many{400'000};
    const Tensor normal = randomNormal(many, {1});
    QVERIFY(near(mean(normal), 0));
    QVERIFY(near(variance(normal), 1));
    QVERIFY(near(mean(abs(normal) < 1), 0.6827));
    QVERIFY(near(mean(normal * randomNormal(many, {1, 0, 1})), 0));
    QVERIFY(near(mean(normal * randomNormal(many, {1, 1, 0})), 0));
    QVERIFY(near(mean(normal * roll(normal, 1, 0)), 0));
    QVERIFY(near(mean(randomBernoulli(many, 0.6, {2})), 0.6));
    QVERIFY(near(mean(equal(randomIntegers(many, 5, {3}), 4)), 0.2));
  }

  void gradientsStopSplitAndNest() {
    Device& cpu = sharedDevice("cpu");
    const Tensor x = constant(Array({3}, {2, 2, 0}));
    const auto gradientOf = [&](const Tensor& y) { return Plain(cpu.eval(grad(sum(y), x))).values; };
    QCOMPARE(gradientOf(x * stopGradient(x)), (std::vector<double>{2, 2, 0}));
    QCOMPARE(gradientOf(max(x)), (std::vector<double>{0.5, 0.5, 0}));
    QCOMPARE(gradientOf(relu(x)), (std::vector<double>{1, 1, 0}));
    QCOMPARE(gradientOf(ones({3})), (std::vector<double>{0, 0, 0}));
    QCOMPARE(gradientOf(grad(sum(x * x * x), x)), (std::vector<double>{12, 12, 0}));
  }

  void deepGraphsNeedNoDeepStack() {
    const Tensor x = constant(Array::scalar(0));
    Tensor y = x;
    for (int i = 0; i < 200'000; ++i) y = reshape(y, i % 2 == 0 ? Shape{1} : Shape{});
    QCOMPARE(sharedDevice("cpu").eval(grad(3 * y, x)).item(), 3);
  }
};

KILN_SUITE(SemanticsTest);

}  // namespace kiln::test

#include "semantics_test.moc"
