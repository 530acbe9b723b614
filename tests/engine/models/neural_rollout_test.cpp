#include "engine/cpu/cpu_backend.h"
#include "tests/support/devices.h"
#include "tests/support/plain.h"
#include "tests/support/plain_neural.h"
#include "tests/support/suite.h"

namespace kiln::test::neural_rollout {
namespace {

using namespace neural_ca;

struct Case {
  const char* name;
  Grid grid;
  int channels;
  int hidden;
  int steps;
  double matureShare;  ///< Or 0, where cells do not die.
  Perception perception = Perception::Sobel;
  double fireRate = 0.5;
};

constexpr std::array cases{
    Case{"published widths", {2, 19, 35}, 16, 128, 5, 0.03},
    Case{"odd widths, wrapped", {3, 17, 9, Boundary::Periodic}, 5, 19, 6, 0.05},
    Case{"wide", {1, 6, 7}, 40, 300, 2, 0.1},
    Case{"one cell", {1, 1, 1}, 4, 8, 3, 1, Perception::Sobel, 1},
    Case{"two rows, wrapped", {2, 2, 5, Boundary::Periodic}, 4, 8, 3, 0.3},
    Case{"more blocks than shares", {40, 16, 16}, 4, 8, 2, 1, Perception::Sobel, 1},
    Case{"neighbours", {2, 8, 5}, 6, 20, 3, 0.1, Perception::Neighbours},
    Case{"no deaths", {5, 3, 3, Boundary::Periodic}, 1, 32, 2, 0, Perception::Neighbours, 1},
    Case{"no steps", {1, 4, 4}, 4, 4, 0, 0.5},
};

/// Alphas lie about the threshold, so that cells are born, die, and are saved by dead neighbours.
struct Problem {
  explicit Problem(const Case& shape)
      : dynamics{shape.perception, shape.grid.boundary, shape.matureShare > 0},
        weights{noise({int64_t{dynamics.filters()} * shape.channels, shape.hidden}, 1) / std::sqrt(shape.channels),
                noise({shape.hidden}, 2) / 4, noise({shape.hidden, shape.channels}, 3) / std::sqrt(9 * shape.hidden),
                noise({shape.channels}, 4) / 20},
        start(startOf(shape)),
        fire(randomBernoulli({shape.steps + 2, shape.grid.batch, shape.grid.height, shape.grid.width}, shape.fireRate,
                             {5})) {}

  static Tensor noise(const Shape& shape, uint32_t seed) { return randomNormal(shape, {seed}); }

  static Tensor startOf(const Case& shape) {
    const Shape states{shape.grid.batch, shape.grid.height, shape.grid.width, shape.channels};
    const Tensor alpha = 0.05 + 0.15 * randomBernoulli(states, shape.matureShare, {6});
    return where(equal(arange(shape.channels), alphaChannel), alpha, noise(states, 7) / 2);
  }

  /// The end, and the gradients of the weights and the start.
  [[nodiscard]] std::vector<Tensor> results(const Tensor& end) const {
    std::vector<Tensor> all =
        grad(sum(end * noise(end.shape(), 8)), {weights[0], weights[1], weights[2], weights[3], start});
    all.push_back(end);
    return all;
  }

  Dynamics dynamics;
  Weights<Tensor> weights;
  Tensor start;
  Tensor fire;
};

}  // namespace

class NeuralRolloutTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void agreesWithThePlainRollout_data() {
    QTest::addColumn<QString>("device");
    QTest::addColumn<int>("index");
    for (const QString& device : deviceNames()) {
      for (int index = 0; index < std::ssize(cases); ++index)
        QTest::addRow("%s, %s", qPrintable(device), cases.at(index).name) << device << index;
    }
  }

  void agreesWithThePlainRollout() {
    QFETCH(const QString, device);
    QFETCH(const int, index);
    const int steps = cases.at(index).steps;
    const Problem given(cases.at(index));
    Program plain = sharedDevice("cpu").compile(
        given.results(plainNeuralRollout(given.dynamics, given.weights, given.start, given.fire, steps)));
    plain.run();
    std::vector<Tensor> outputs =
        given.results(rollout(given.dynamics, given.weights, given.start, given.fire, steps, true));
    outputs.push_back(rollout(given.dynamics, given.weights, given.start, given.fire, steps, false));
    Program fused = sharedDevice(device).compile(outputs);
    fused.run();
    const Array first = fused.output(0);
    const std::vector firstGradient(first.floats().begin(), first.floats().end());
    fused.run();
    QVERIFY(std::ranges::equal(fused.output(0).floats(), firstGradient));
    for (int output = 0; output < std::ssize(outputs); ++output) {
      const Array wanted = plain.output(std::min(output, 5));
      const std::vector<double> values(wanted.floats().begin(), wanted.floats().end());
      QVERIFY(steps == 0 || std::ranges::any_of(values, [](double value) { return value != 0; }));
      QVERIFY2(std::ranges::equal(fused.output(output).floats(), values) ||
                   relativeError(fused.output(output).floats(), values) < 1e-4,
               qPrintable(QString::number(output)));
    }
  }

  void threadsChangeNoBit() {
    const Problem given({"", {8, 40, 40}, 16, 128, 12, 0.2});
    const Tensor gradient = given.results(rollout(given.dynamics, given.weights, given.start, given.fire, 12, true))[0];
    const Array alone = Device(makeCpuBackend(1, builtinKernels().cpu)).eval(gradient);
    const Array together = Device(makeCpuBackend(3, builtinKernels().cpu)).eval(gradient);
    QVERIFY(std::ranges::equal(alone.floats(), together.floats()));
  }
};

KILN_SUITE(NeuralRolloutTest);

}  // namespace kiln::test::neural_rollout

#include "neural_rollout_test.moc"
