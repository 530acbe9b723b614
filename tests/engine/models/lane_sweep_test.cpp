#include <algorithm>
#include <cmath>

#include "engine/models/logic_lanes/model/stacks.h"
#include "engine/tensor/ops.h"
#include "tests/support/devices.h"
#include "tests/support/plain.h"
#include "tests/support/suite.h"

namespace kiln::test::lanes {
namespace {

using namespace logic_lanes;

struct Case {
  const char* name;
  StackShape stack;
  int height;
  int width;
};

const std::array cases{
    Case{"one gate", {1, false, 1, 1, 1}, 1, 1},
    Case{"feed-forward", {9, false, 4, 37, 11}, 7, 10},
    Case{"more tiles than shares", {6, false, 2, 5, 3}, 24, 25},
    Case{"more lanes than threads", {300, false, 3, 530, 270}, 2, 3},
    Case{"recurrent", {4, true, 3, 13, 9}, 6, 5},
    Case{"recurrent in one layer", {4, true, 1, 6, 6}, 1, 9},
    Case{"rings wider than a tile", {4, true, 2, 5, 5}, 21, 20},
};

/// The sweep and its gradient, a cell and a gate at a time.
class PlainSweep {
 public:
  PlainSweep(const Case& shape, const Front& front, Random& random)
      : stack(shape.stack),
        places(front.places()),
        coefficients({DType::F32, {stack.gates(), 4}}),
        wires({DType::I32, {2, stack.gates()}}),
        candidates({DType::I32, {stack.gates()}}),
        given(randomArray({stack.given, places}, random, 0, 1)),
        direct(randomArray({stack.outputs, places}, random, -1.5, 1.5)),
        outputs(direct.size()),
        totals(int64_t{sums::count} * stack.gates()),
        inputGradients(int64_t{stack.inputs()} * places),
        shape_(shape),
        front_(front) {
    for (int gate = 0; gate < stack.gates(); ++gate) {
      std::array<float, 4> rows{};
      for (float& row : rows) row = random.below(2) == 0 ? random.uniform(0, 0.1F) : random.uniform(0.9F, 1);
      const std::array own{rows[0], rows[2] - rows[0], rows[1] - rows[0], rows[0] - rows[1] - rows[2] + rows[3]};
      std::ranges::copy(own, coefficients.floats().begin() + int64_t{4} * gate);
      const int choices = stack.inputs() + (gate < stack.lanes ? 0 : stack.lanes);
      for (int32_t* wire : {&wires.ints()[gate], &wires.ints()[stack.gates() + gate], &candidates.ints()[gate]})
        *wire = random.below(choices);
    }
    for (int place = 0; place < places; ++place) forward(place);
    for (int place = places - 1; place >= 0; --place) backward(place);
  }

  StackShape stack;
  int64_t places;
  Array coefficients;
  Array wires;
  Array candidates;
  Array given;
  Array direct;
  std::vector<double> outputs;
  std::vector<double> totals;
  std::vector<double> inputGradients;

 private:
  /// The place of the next cell toward the middle, in the row (axis 0) or the column, or -1.
  [[nodiscard]] int64_t parentOf(int place, int axis) const {
    std::array at{front_.cells[place] % shape_.width, front_.cells[place] / shape_.width};
    const int middle = (axis == 0 ? shape_.width : shape_.height) / 2;
    if (!stack.isRecurrent || at.at(axis) == middle) return -1;
    at.at(axis) += at.at(axis) < middle ? 1 : -1;
    return std::ranges::find(front_.cells, at[1] * shape_.width + at[0]) - front_.cells.begin();
  }

  [[nodiscard]] int signalOf(int wire, int gate) const {
    return wire < stack.inputs() ? wire : wire + (gate / stack.lanes - 1) * stack.lanes;
  }

  std::vector<double> forward(int place) {
    std::vector<double> signals;
    signals.reserve(stack.inputs() + stack.gates());
    for (int input = 0; input < stack.given; ++input) signals.push_back(given.floats()[input * places + place]);
    for (int input = 0; input < stack.inputs() - stack.given; ++input) {
      const int64_t parent = parentOf(place, input / stack.outputs);
      signals.push_back(parent >= 0 && outputs[input % stack.outputs * places + parent] > 0.5 ? 1 : 0);
    }
    for (int gate = 0; gate < stack.gates(); ++gate) {
      const float* c = &coefficients.floats()[size_t{4} * gate];
      const double a = signals[signalOf(wires.ints()[gate], gate)];
      const double b = signals[signalOf(wires.ints()[stack.gates() + gate], gate)];
      signals.push_back(c[0] + c[1] * a + c[2] * b + c[3] * a * b);
    }
    for (int lane = 0; lane < stack.outputs; ++lane)
      outputs[lane * places + place] = signals[signals.size() - stack.outputs + lane];
    return signals;
  }

  void backward(int place) {
    const std::vector<double> signals = forward(place);
    std::vector<double> deltas(signals.size());
    for (int lane = 0; lane < stack.outputs; ++lane) {
      const int64_t at = lane * places + place;
      deltas[deltas.size() - stack.outputs + lane] = std::clamp(direct.floats()[at] + fromChildren_[at], -1.0, 1.0);
    }
    for (int gate = stack.gates() - 1; gate >= 0; --gate) {
      const float* c = &coefficients.floats()[size_t{4} * gate];
      const int first = signalOf(wires.ints()[gate], gate);
      const int second = signalOf(wires.ints()[stack.gates() + gate], gate);
      const double a = signals[first];
      const double b = signals[second];
      const double s = signals[signalOf(candidates.ints()[gate], gate)];
      const double delta = deltas[stack.inputs() + gate];
      const std::array terms{
          delta, delta * a, delta * b, delta * a * b, delta * s, delta * a * s, std::abs(delta) * (1 + a) * (1 + b)};
      for (size_t term = 0; term < terms.size(); ++term) totals[size_t{sums::count} * gate + term] += terms.at(term);
      deltas[first] += delta * (c[1] + c[3] * b);
      deltas[second] += delta * (c[2] + c[3] * a);
    }
    for (int input = 0; input < stack.inputs(); ++input) inputGradients[input * places + place] = deltas[input];
    for (int input = 0; input < stack.inputs() - stack.given; ++input) {
      const int64_t parent = parentOf(place, input / stack.outputs);
      if (parent >= 0) fromChildren_[input % stack.outputs * places + parent] += deltas[stack.given + input];
    }
  }

  const Case& shape_;
  const Front& front_;
  std::vector<double> fromChildren_ = std::vector<double>(outputs.size());
};

}  // namespace

class LaneSweepTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void agreesWithThePlainSweep_data() {
    QTest::addColumn<QString>("device");
    QTest::addColumn<int>("index");
    for (const QString& device : deviceNames()) {
      for (int index = 0; index < std::ssize(cases); ++index)
        QTest::addRow("%s, %s", qPrintable(device), cases.at(index).name) << device << index;
    }
  }

  void agreesWithThePlainSweep() {
    QFETCH(const QString, device);
    QFETCH(const int, index);
    const Case& shape = cases.at(index);
    const auto front = std::make_shared<Front>(shape.height, shape.width);
    Random random(index);
    const PlainSweep plain(shape, *front, random);
    const Tensor outputs = makeOp<Sweep>({constant(plain.coefficients), constant(plain.wires), constant(plain.given)},
                                         SweepShape{shape.stack, front});
    const SweepGradients found = sweepGradients(outputs, constant(plain.direct), constant(plain.candidates));
    Program program = sharedDevice(device).compile({outputs, found.sums, found.inputs});
    for (int repeat = 0; repeat < 2; ++repeat) {
      program.run();
      QVERIFY(relativeError(program.output(0).floats(), plain.outputs) < 1e-5);
      QVERIFY(relativeError(program.output(1).floats(), plain.totals) < 1e-4);
      QVERIFY(relativeError(program.output(2).floats(), plain.inputGradients) < 1e-4);
    }
  }
};

KILN_SUITE(LaneSweepTest);

}  // namespace kiln::test::lanes

#include "lane_sweep_test.moc"
