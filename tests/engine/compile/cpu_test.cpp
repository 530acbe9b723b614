#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/nn/gates.h"
#include "engine/tensor/ops.h"
#include "tests/support/devices.h"
#include "tests/support/plain.h"
#include "tests/support/suite.h"

namespace kiln::test::cpu_kernels {
namespace {

void chooseTarget(int64_t target) {
  hwy::SetSupportedTargetsForTest(target);
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
}

bool areSame(const Array& a, const Array& b) {
  return std::ranges::equal(a.floats(), b.floats(),
                            [](float x, float y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

Array unfused(const Tensor& tensor) {
  Program program = sharedDevice("cpu").compile({tensor}, {}, {.fuse = false});
  program.run();
  return program.output();
}

/// The product as elementwise work and a sum.
Array plainProduct(const Tensor& left, const Tensor& right) {
  return sharedDevice("cpu").eval(sum(expandDims(left, 2) * expandDims(right, 0), 1));
}

}  // namespace

/// The CPU's fast paths, with each instruction set that this processor has.
class CpuTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase_data() {
    QTest::addColumn<qint64>("target");
    for (const int64_t target : hwy::SupportedAndGeneratedTargets())
      QTest::newRow(hwy::TargetName(target)) << qint64{target};
  }
  void init() {
    QFETCH_GLOBAL(const qint64, target);
    chooseTarget(target);
  }
  void cleanup() { chooseTarget(0); }

  void chainsRoundAsSeparateLoopsDo() {
    Random random(1);
    Array values = randomArray({301, 24}, random);
    values.floats()[5] = std::numeric_limits<float>::quiet_NaN();
    values.floats()[900] = std::numeric_limits<float>::infinity();
    const Tensor x = constant(values);
    const Tensor y = constant(randomArray({301, 24}, random));
    const Tensor bias = constant(randomArray({24}, random));
    const Tensor shared = x * y + bias;
    for (const Tensor& result : {maximum(x * 2, y) - 1, maximum(y * 2, x) - 1, minimum(x + 1, y), minimum(y + 1, x),
                                 -sqrt(x + 0.5) * y, 1 / (2 - shared * shared) - shared, exp(shared) / (y - shared)})
      QVERIFY(areSame(sharedDevice("cpu").eval(result), unfused(result)));
  }

  void updatesInPlaceReadOldValues() {
    Random random(2);
    const Variable a(randomArray({1500}, random));
    const Variable b(randomArray({1500}, random));
    const Variable c(randomArray({1500}, random));
    const Tensor newA = a * 0.5 + b;
    const Tensor newB = (newA - a) * c + b;
    const std::vector<Array> expected{unfused(newA), unfused(newB), unfused(a)};
    Device& cpu = sharedDevice("cpu");
    cpu.compile({}, {{a, newA}, {b, newB}, {c, a}}).run();
    QCOMPARE(cpu.read(a), expected[0]);
    QCOMPARE(cpu.read(b), expected[1]);
    QCOMPARE(cpu.read(c), expected[2]);
  }

  void aBiasRepeatsAcrossBlocks() {
    for (const int width : {3, 32, 100, 512, 513}) {
      const Array found = sharedDevice("cpu").eval(zeros({700, width}) + constant(unfused(arange(width) * 1.0)));
      for (int64_t i = 0; i < found.size(); ++i) QVERIFY(found.floats()[i] == static_cast<float>(i % width));
    }
  }

  void thinProductsAgreeWithSums() {
    Random random(3);
    for (const auto& [rows, depth, columns] : {std::array{1001, 19, 112}, {404, 8, 16}, {399, 2, 32}}) {
      const Tensor tall = constant(randomArray({rows, depth}, random));
      const Tensor small = constant(randomArray({depth, columns}, random));
      const Tensor turned = transpose(constant(randomArray({columns, depth}, random)));
      const Tensor other = constant(randomArray({rows, columns}, random));
      for (const auto& [left, right] : {std::pair{tall, small}, {tall, turned}, {transpose(tall), other}})
        VERIFY_CLOSE(sharedDevice("cpu").eval(matmul(left, right)), Plain(plainProduct(left, right)), 1e-4);
    }
  }

  void gatesBlendAsTheirSoftmaxSays() {
    Random random(4);
    const Tensor logits = constant(randomArray({275, gateOperations}, random, -6, 6));
    const Tensor weights = constant(randomArray({275, 4}, random));
    const Tensor table = constant(unfused(
        blendedCoefficients(equal(expandDims(arange(gateOperations), 1), arange(gateOperations)) * 200.0, 0.0)));
    const Tensor soft = matmul(softmax(logits, 1), table);
    const Tensor hard = matmul(equal(logits, max(logits, 1, true)), table);
    const Tensor blended = blendedCoefficients(logits, 0.25);
    VERIFY_CLOSE(unfused(blended), Plain(unfused(0.75 * soft + 0.25 * hard)), 1e-5);
    VERIFY_CLOSE(unfused(grad(sum(blended * weights), logits)), Plain(unfused(grad(sum(soft * weights), logits))),
                 1e-5);
  }
};

KILN_SUITE(CpuTest);

}  // namespace kiln::test::cpu_kernels

#include "cpu_test.moc"
