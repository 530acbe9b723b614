#include <cmath>

#include "app/library/kiln.h"
#include "tests/support/devices.h"
#include "tests/support/heap.h"
#include "tests/support/plain.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

/// An op that the library knows nothing of: y = x reversed and doubled.
class MirrorTwice final : public Op {
 public:
  [[nodiscard]] std::string name() const override { return "mirrorTwice"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override {
    if (inputs[0].shape.size() != 1) throw Error("needs a vector");
    return inputs;
  }
  [[nodiscard]] Gradients vjp(const Backward& pass) const override {
    return {makeOp<MirrorTwice>({pass.cotangents[0]})};
  }
};

Kernels withMirrorTwice() {
  Kernels kernels = builtinKernels();
  kernels.cpu.add<MirrorTwice>([](const MirrorTwice&, CpuContext& context) {
    return [x = context.input(0), y = context.output(), n = context.outputType().size()] {
      for (int64_t i = 0; i < n; ++i) y[i] = 2 * x[n - 1 - i];
    };
  });
  kernels.vulkan.add<MirrorTwice>([](const MirrorTwice&, VulkanContext& context) {
    context.dispatch({.source = defines({{"N", context.outputType().size()}}) +
                                "void run(uint group, uint thread) { y[group] = 2.0 * x[N - 1 - group]; }",
                      .bindings = {reads("x", "float", context.input(0)), writes("y", "float", context.output())},
                      .groups = context.outputType().size(),
                      .workPerThread = 4e7});  // So much that the dispatch must be cut into several submissions.
  });
  return kernels;
}

/// Grows a graph on [6, 5] tensors by random ops whose results stay of moderate size.
Tensor randomGraph(std::vector<Tensor> pool, Random& random) {
  for (int i = 0; i < 14; ++i) {
    const Tensor a = pool[pool.size() - 1 - random.below(2)];
    const Tensor b = pool[random.below(static_cast<int>(pool.size()))];
    const int axis = random.below(2);
    const std::vector<Tensor> choices{a + b,
                                      tanh(a * b),
                                      sin(a) - b,
                                      a * sigmoid(b),
                                      a - mean(b, axis, true),
                                      softmax(a, axis) + b,
                                      reshape(transpose(a), {6, 5}),
                                      roll(a, 2, axis) * 0.5,
                                      flip(a, axis) + select(b, 0, 3),
                                      0.3 * cumsum(a, axis),
                                      0.1 * matmul(a, matmul(transpose(b), tanh(b))),
                                      concatenate({slice(a, axis, 0, 2), slice(b, axis, 2)}, axis),
                                      gather(a, remainder(arange(6) * 4, 6)),
                                      a / (1 + square(b))};
    pool.push_back(choices[random.below(static_cast<int>(choices.size()))]);
  }
  return pool.back() + pool[pool.size() / 2];
}

}  // namespace

class CompileTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase_data() { addDeviceRows(); }
  void init() {
    QFETCH_GLOBAL(QString, device);
    name_ = device;
  }

  void aChainOfTenOpsIsOneKernel() {
    const Input x({1000});
    const Tensor y = sqrt(abs(exp(-tanh(x * x + x) - 1) * 3 + x));
    for (const bool fuse : {true, false}) {
      Program program = device().compile({y}, {}, {fuse});
      program.set(x, Array(x.type()));
      const int64_t before = device().counters().launches;
      program.run();
      const int64_t launches = device().counters().launches - before;
      QVERIFY2(fuse ? launches == 1 : launches >= 10, qPrintable(QString::number(launches)));
    }
  }

  void forwardBackwardAndOptimizerFuse() {
    const Variable w(Array({DType::F32, {1000}}));
    const AdamW optimizer({w});
    const Program program = device().compile({}, optimizer.minimise(sum(square(tanh(w) - 0.5)), 0.1));
    QVERIFY2(program.kernels().size() <= 3, "one for all the parameters' work, and two for the step count");
    QVERIFY(program.memoryBytes() < 3 * 4000 + 100);  // The parameter and its two moments, updated in place.
  }

  void aWarmStepAllocatesNothingAndWaitsOnce() {
    Random random(1);
    const Sequential model(Linear(9, 64, random), LayerNorm(64), Activation(gelu), Dropout(0.1), Linear(64, 3, random));
    const AdamW optimizer(model.parameters());
    const Input x({700, 9});
    Pass pass{.training = true, .step = optimizer.stepCount()};
    const Tensor loss = crossEntropy(model(x, pass), remainder(arange(700), 3));
    Program step = device().compile({loss}, optimizer.minimise(loss, 0.01));
    const Array batch = randomArray(x.shape(), random);
    step.set(x, batch);
    step.run();
    const Counters before = device().counters();
    const int64_t heapBefore = heapAllocations();
    for (int i = 0; i < 10; ++i) {
      step.set(x, batch);
      step.run();
    }
    const int64_t heapGrowth = heapAllocations() - heapBefore;
    if (name_ == "cpu")
      QCOMPARE(heapGrowth, 0);  // A Vulkan driver's and the validation layer's heaps are their own affair.
    QCOMPARE(device().counters().allocations, before.allocations);
    QCOMPARE(device().counters().compilations, before.compilations);
    QCOMPARE(device().counters().waits - before.waits, name_ == "cpu" ? 0 : 10);
  }

  void readsSeeOldValues() {
    const Variable a(Array({3}, {1, 2, 3}));
    const Variable b(Array({3}, {10, 20, 30}));
    const Variable c(Array({3}, {4, 5, 6}));
    const Variable d(Array({3}, {0, 0, 0}));
    Program program = device().compile({a, sum(c)}, {{a, b}, {b, a}, {c, flip(c, 0) + 1}, {d, b}});
    program.run();
    QCOMPARE(program.output(0), Array({3}, {1, 2, 3}));
    QCOMPARE(program.output(1).item(), 15);
    QCOMPARE(device().read(a), Array({3}, {10, 20, 30}));
    QCOMPARE(device().read(b), Array({3}, {1, 2, 3}));
    QCOMPARE(device().read(c), Array({3}, {7, 6, 5}));
    QCOMPARE(device().read(d), Array({3}, {10, 20, 30}));
  }

  void buffersAreReused() {
    Tensor x = Input({1000});
    for (int i = 0; i < 30; ++i) x = cumsum(x, 0);
    QCOMPARE(device().compile({x}).memoryBytes(), 3 * 4000);
  }

  void wideAndLongExpressionsAreSplit() {
    Tensor total = zeros({5});
    for (int i = 1; i <= 150; ++i) total = total + constant(Array({5}, std::vector<float>(5, static_cast<float>(i))));
    QCOMPARE(device().eval(total).at(4), 150 * 151 / 2);
  }

  void misuseIsNamed() {
    const Input x({2});
    const Variable v(Array::scalar(0));
    Program program = device().compile({x + 1});
    VERIFY_CONTAINS(messageOf([&] { program.run(); }), "the input f32[2] has not been set");
    VERIFY_CONTAINS(messageOf([&] { program.set(x, Array::scalar(1)); }), "expected f32[2], not f32[]");
    VERIFY_CONTAINS(messageOf([&] { device().compile({}, {{v, v + 1}, {v, v}}); }), "updated twice");
  }

  void aNewOpRunsWithoutChangesToTheLibrary() {
    const Tensor x = constant(Array({3}, {1, 2, 3}));
    const Tensor y = makeOp<MirrorTwice>({x});
    VERIFY_CONTAINS(messageOf([&] { device().eval(y); }), "mirrorTwice has no kernel for the device " + name_);
    VERIFY_CONTAINS(messageOf([&] { makeOp<MirrorTwice>({1.0}); }), "mirrorTwice(f32[]): needs a vector");
    Device extended = newDevice(name_, withMirrorTwice());
    QCOMPARE(extended.eval(y + 1), Array({3}, {7, 5, 3}));
    if (name_ != "cpu") QCOMPARE(extended.counters().launches, 3 + 1);
    QCOMPARE(extended.eval(grad(sum(y * arange(3)), x)), Array({3}, {4, 2, 0}));
  }

  void randomGraphsAgreeWithTheUnfusedCpu() {
    for (uint32_t seed = 0; seed < 25; ++seed) {
      Random random(seed);
      const std::vector<Tensor> leaves{constant(randomArray({6, 5}, random)), constant(randomArray({6, 5}, random))};
      const Tensor y = randomGraph(leaves, random);
      std::vector<Tensor> outputs = grad(sum(sin(y)), leaves);
      outputs.push_back(y);
      Program expected = sharedDevice("cpu").compile(outputs, {}, {.fuse = false});
      Program actual = device().compile(outputs);
      expected.run();
      actual.run();
      for (size_t i = 0; i < outputs.size(); ++i) VERIFY_CLOSE(actual.output(i), Plain(expected.output(i)), 2e-4);
    }
  }

 private:
  [[nodiscard]] Device& device() const { return sharedDevice(name_); }

  QString name_;
};

KILN_SUITE(CompileTest);

}  // namespace kiln::test

#include "compile_test.moc"
