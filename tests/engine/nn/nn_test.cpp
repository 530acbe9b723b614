#include <cmath>

#include "app/library/kiln.h"
#include "tests/support/devices.h"
#include "tests/support/plain.h"
#include "tests/support/suite.h"

namespace kiln::test {

class NnTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase_data() { addDeviceRows(); }
  void init() {
    QFETCH_GLOBAL(QString, device);
    device_ = &sharedDevice(device);
  }

  void linearAndGlu() {
    Random random(1);
    const Glu glu(2, 1, random);
    device_->write(glu.value.weight, Array({2, 1}, {1, 2}));
    device_->write(glu.value.bias, Array({1}, {3}));
    device_->write(glu.gate.weight, Array({2, 1}, {1, -1}));
    device_->write(glu.gate.bias, Array({1}, {0}));
    Pass pass;
    verify(glu(constant(Array({2, 2}, {1, 1, 2, 0})), pass), {3, 5 / (1 + std::exp(-2))});
    VERIFY_CONTAINS(messageOf([&] { glu(zeros({3}), pass); }), "Linear(f32[3]): the last axis must have length 2");
    QStringList names;
    Sequential(Dropout(0.5), glu).visit([&](const std::string& name, const Variable&, Module::Role) {
      names << name.c_str();
    });
    QCOMPARE(names.join(' '), "1.value.weight 1.value.bias 1.gate.weight 1.gate.bias");
  }

  void norms() {
    const Tensor x = constant(Array({2, 2}, {1, 10, 3, 30}));
    Pass training{.training = true};
    Pass evaluation;
    verify(LayerNorm(2)(x, training), {-1, 1, -1, 1});
    const BatchNorm norm(2, 0.5);
    QCOMPARE(norm.parameters().size(), 2);
    verify(norm(x, training), {-1, -1, 1, 1});
    device_->compile({}, training.updates).run();
    verify(norm.runningMean, {1, 10});
    verify(norm(x, evaluation), {0, 0, 2, 20 / std::sqrt(50.5)});
    QVERIFY(evaluation.updates.empty());
  }

  void dropoutDrawsAnewInEachRun() {
    const Input step({}, DType::I32);
    Pass pass{.training = true, .step = step};
    const Dropout dropout(0.25);
    const Tensor y = dropout(ones({40000}), pass);
    Program program = device_->compile({y, mean(y), max(y), mean(equal(y, dropout(ones({40000}), pass)))});
    program.set(step, 0);
    program.run();
    const Array first = program.output();
    QVERIFY(std::abs(program.output(1).item() - 1) < 0.02);
    QVERIFY(std::abs(program.output(2).item() - 4.0 / 3) < 1e-6);
    QVERIFY(std::abs(program.output(3).item() - 0.625) < 0.02);  // Two uses draw independently.
    program.set(step, 1);
    program.run();
    QVERIFY(program.output() != first);
    Pass evaluation;
    verify(dropout(ones({2}), evaluation), {1, 1});
  }

  void losses() {
    const float masked = -std::numeric_limits<float>::infinity();
    const Tensor logits = constant(Array({2, 3}, {0, 0, masked, 1000, 0, 1000}));
    verify(crossEntropy(logits, constant(Array::ofInts({2}, {0, 1})), Reduction::None),
           {std::log(2), 1000 + std::log(2)});
    verify(crossEntropy(zeros({1, 2}), constant(Array({1, 2}, {0.25, 0.75}))), {std::log(2)});
    VERIFY_CONTAINS(messageOf([&] { device_->eval(crossEntropy(logits, constant(Array::ofInts({2}, {0, 3})))); }),
                    "out of range");
    verify(squaredError(arange(3), ones({3})), {2.0 / 3});
    verify(squaredError(arange(3), ones({3}), Reduction::Sum), {2});
    VERIFY_CONTAINS(messageOf([&] { squaredError(zeros({3, 1}), zeros({3})); }), "the shapes differ");
  }

  void optimizersFollowTheirFormulas() {
    for (const double decay : {0.0, 0.1}) {
      const Variable w(Array::scalar(2));
      const AdamW optimizer = decay == 0 ? Adam({w}) : AdamW({w}, decay);
      Program step =
          device_->compile({}, optimizer.minimise(square(w), stepSchedule(optimizer.stepCount(), 0.1, 5, 0.5)));
      double expected = 2;
      double m = 0;
      double v = 0;
      for (int t = 1; t <= 12; ++t) {
        step.run();
        m = 0.9 * m + 0.1 * 2 * expected;
        v = 0.999 * v + 0.001 * 4 * expected * expected;
        const double direction = m / (1 - std::pow(0.9, t)) / (std::sqrt(v / (1 - std::pow(0.999, t))) + 1e-8);
        expected -= (t <= 5 ? 0.1 : t <= 10 ? 0.05 : 0.025) * (direction + decay * expected);
      }
      verify(w, {expected});
    }
    const Variable w(Array::scalar(1));
    Program step = device_->compile({}, Sgd({w}, 0.5).minimise(square(w), 0.1));
    step.run();
    step.run();
    verify(w, {0.8 - 0.1 * (0.5 * 2 + 1.6)});
  }

  void clippingAndSchedules() {
    const std::vector<Tensor> gradients{3.0, -4.0};
    verify(stack(clipByValue(gradients, 3.5)), {3, -3.5});
    verify(stack(clipByNorm(gradients, 1)), {0.6, -0.8});
    verify(stack(clipByNorm(gradients, 10)), {3, -4});
    verify(cosineSchedule(arange(4), 1, 2, 0.2), {1, 0.6, 0.2, 0.2});
    verify(withWarmUp(arange(5), 2, 4), {0.5, 1, 1.5, 2, 2});
  }

  void wiringFollowsItsRules() {
    Random random(1);
    const std::vector<Wire> expected{{0, 1}, {2, 3}, {1, 2}, {3, 4}, {0, 2}, {1, 3}};
    QVERIFY(std::ranges::is_permutation(makeWires(5, 6, WiringStyle::Unique, random), expected));
    std::vector<int> uses(7);
    for (const Wire& wire : makeWires(7, 12, WiringStyle::Random, random)) ++uses[wire.a], ++uses[wire.b];
    QCOMPARE(std::ranges::min(uses), 3);
    QCOMPARE(std::ranges::max(uses), 4);
  }

  void aLogicNetworkLearnsXorAndStaysRightWhenHard() {
    Random random(1);
    const Sequential model(LogicLayer(2, 16, random, WiringStyle::Random, 1),
                           LogicLayer(16, 8, random, WiringStyle::Random, 1), GroupSum(2));
    const Tensor x = constant(Array({4, 2}, {0, 0, 0, 1, 1, 0, 1, 1}));
    const Tensor labels = constant(Array::ofInts({4}, {0, 1, 1, 0}));
    Pass training{.training = true};
    Program step =
        device_->compile({}, Adam(model.parameters()).minimise(crossEntropy(model(x, training), labels), 0.1));
    for (int i = 0; i < 150; ++i) step.run();
    Pass evaluation;
    const Tensor scores = model(x, evaluation);
    verify(argmax(scores, 1), {0, 1, 1, 0});
    verify(max(abs(scores - round(scores))), {0});
  }

 private:
  void verify(const Tensor& actual, std::vector<double> expected) {
    VERIFY_CLOSE(device_->eval(actual), Plain(actual.shape(), std::move(expected)), 2e-5);
  }

  Device* device_ = nullptr;
};

KILN_SUITE(NnTest);

}  // namespace kiln::test

#include "nn_test.moc"
