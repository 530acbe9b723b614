#include <cmath>
#include <set>

#include "engine/circuit/hard_steps.h"
#include "engine/circuit/life_rule.h"
#include "engine/models/linoss/oscillator.h"
#include "engine/models/logic_ca/rollout/rollout.h"
#include "engine/models/logic_lanes/sweep/sweep.h"
#include "engine/models/neural_ca/rollout/rollout.h"
#include "engine/nn/gates.h"
#include "engine/tensor/elementwise.h"
#include "engine/tensor/graph.h"
#include "engine/tensor/scalar_function.h"
#include "tests/engine/tensor/op_cases.h"
#include "tests/support/devices.h"
#include "tests/support/plain_rollout.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

Array draw(const Operand& operand, Random& random) {
  Array array({operand.dtype, operand.shape});
  for (int64_t i = 0, count = array.size(); i < count; ++i) {
    const float value =
        operand.fixed.empty() ? random.uniform(operand.low, operand.high) : operand.fixed[i % operand.fixed.size()];
    if (operand.dtype == DType::F32)
      array.floats()[i] = value;
    else
      array.ints()[i] = static_cast<int32_t>(std::floor(value));
  }
  return array;
}

OpCase rolloutCase() {
  const auto wiring = std::make_shared<logic_ca::Wiring>(
      logic_ca::makeWiring({.channels = 2, .kernels = 2, .perceive = {8, 4}, .update = {9, 5, 3, 2}}, 1));
  return {"rollout",
          {{{wiring->gateCount(), 4}, -0.3F, 0.6F}, {{2, 1, 3, 5}, 0, 1}},
          [=](Tensors x) { return logic_ca::rollout(wiring, Boundary::Zero, 2, x[0], x[1]); },
          [=](Plains x) { return plainRollout(*wiring, Boundary::Zero, 2, x[0], x[1], nullptr); }};
}

OpCase oscillatorCase(int64_t steps, int64_t batch, int64_t width) {
  return {"oscillate " + std::to_string(steps),
          {{{width}, 0.5F, 1}, {{width}, 0.05F, 1.5F}, {{steps, batch, width}}},
          [](Tensors x) { return linoss::oscillate(x[0], x[1], x[2]); },
          [](Plains x) { return plainOscillate(x[0], x[1], x[2]); }};
}

/// With any hardness, the gradient is not that of the result. A single gate gets logits that tie.
OpCase gateBlendCase(int64_t gates, double hardness) {
  return {QStringLiteral("blendedCoefficients %1 at %2").arg(gates).arg(hardness).toStdString(),
          {gates == 1 ? exactly({1, 16}, {-200, 3, 0}) : Operand{{gates, 16}, -6, 6}},
          [=](Tensors x) { return blendedCoefficients(x[0], hardness); },
          [=](Plains x) {
            return Plain({gates, 4}, [&](const Index& at) {
              const auto logits = std::span(x[0].values).subspan(16 * at[0], 16);
              const auto coefficient = [&](int64_t k) {
                const auto truth = [k](int a, int b) { return static_cast<double>(k >> (3 - 2 * a - b) & 1); };
                return std::array{truth(0, 0), truth(1, 0) - truth(0, 0), truth(0, 1) - truth(0, 0),
                                  truth(1, 1) - truth(1, 0) - truth(0, 1) + truth(0, 0)}
                    .at(at[1]);
              };
              double total = 0;
              double soft = 0;
              for (int k = 0; k < 16; ++k) {
                total += std::exp(logits[k]);
                soft += std::exp(logits[k]) * coefficient(k);
              }
              return std::lerp(soft / total, coefficient(std::ranges::max_element(logits) - logits.begin()), hardness);
            });
          },
          hardness == 0};
}

/// A step of Life on a 5×6 torus, which is the low 30 bits of a word.
OpCase hardStepCase() {
  static constexpr Grid grid{1, 5, 6, Boundary::Periodic};
  return {"hardSteps",
          {integers({1, 2}, 0, 1 << 24)},
          [](Tensors x) { return makeOp<HardSteps>(x, LifeRule::parse("Life")->netlist(), grid, 1); },
          [](Plains x) {
            const auto alive = [&](int cell) { return static_cast<int>(x[0].values[0]) >> cell & 1; };
            double word = 0;
            for (int cell = 0; cell < 30; ++cell) {
              int around = 0;
              for (int j = 0; j < 9; ++j) around += alive(grid.neighbour(cell, j));
              if (around == 3 || around - alive(cell) == 3) word += 1 << cell;
            }
            return Plain({1, 2}, {word, 0});
          },
          false,
          0};
}

/// A case as a graph: its result, then the gradient of Σ weights * result for each float input.
struct CaseGraph {
  explicit CaseGraph(const OpCase& row) {
    for (const Operand& operand : row.operands) inputs.emplace_back(operand.shape, operand.dtype);
    const Tensor result = row.build({inputs.begin(), inputs.end()});
    outputs.push_back(result);
    if (!row.differentiable || result.dtype() != DType::F32) return;
    Random random(99);
    weights = randomArray(result.shape(), random, 0.5F, 1.5F);
    std::vector<Tensor> floats;
    std::ranges::copy_if(inputs, std::back_inserter(floats), [](const Tensor& x) { return x.dtype() == DType::F32; });
    std::ranges::copy(grad(sum(result * constant(weights)), floats), std::back_inserter(outputs));
  }

  std::vector<Input> inputs;
  std::vector<Tensor> outputs;
  Array weights;
};

/// Compares a gradient with a central difference of the reference, along a random direction.
QString gradientFault(const OpCase& row, std::vector<Plain> values, size_t input, const Array& weights,
                      const Array& gradient, Random& random) {
  constexpr double step = 1e-7;
  const Plain direction(randomArray(gradient.shape(), random));
  const auto moved = [&](double distance) {
    for (size_t i = 0; i < direction.values.size(); ++i) values[input].values[i] += distance * direction.values[i];
    return row.reference(values).values;
  };
  const std::vector<double> above = moved(step);
  const std::vector<double> below = moved(-2 * step);
  double expected = 0;
  for (size_t i = 0; i < above.size(); ++i) expected += weights.floats()[i] * (above[i] - below[i]) / (2 * step);
  double actual = 0;
  double squares = 0;
  for (size_t i = 0; i < direction.values.size(); ++i) {
    const double term = gradient.floats()[i] * direction.values[i];
    actual += term;
    squares += term * term;
  }
  if (std::abs(actual - expected) <= 2e-4 * std::sqrt(squares) + 1e-5) return {};
  return QStringLiteral("the slope for input %1 is %2, not %3").arg(input).arg(actual).arg(expected);
}

}  // namespace

const std::vector<OpCase>& opCases() {
  static const std::vector<OpCase> all = [] {
    std::vector<OpCase> cases{rolloutCase(),
                              hardStepCase(),
                              oscillatorCase(1, 1, 1),
                              oscillatorCase(7, 11, 99),
                              oscillatorCase(301, 2, 5),
                              gateBlendCase(1, 1),
                              gateBlendCase(333, 0),
                              gateBlendCase(70, 0.25)};
    for (const auto add :
         {addElementwiseCases, addLayoutCases, addReductionCases, addTransformCases, addPictureCases, addGateTreeCases})
      add(cases);
    return cases;
  }();
  return all;
}

class OpsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void matchesTheReference_data() {
    QTest::addColumn<int>("index");
    for (int index = 0; index < std::ssize(opCases()); ++index) QTest::newRow(opCases()[index].name.c_str()) << index;
  }

  void matchesTheReference() {
    QFETCH(int, index);
    const OpCase& row = opCases()[index];
    const CaseGraph graph(row);
    std::vector<std::pair<QString, Program>> programs;
    for (const QString& device : deviceNames()) {
      for (const bool fuse : {true, false})
        programs.emplace_back(device + (fuse ? " fused: " : " unfused: "),
                              sharedDevice(device).compile(graph.outputs, {}, {fuse}));
    }
    Random random(index);
    for (int replay = 0; replay < 3; ++replay) {
      std::vector<Plain> values;
      for (size_t i = 0; i < row.operands.size(); ++i) {
        const Array drawn = draw(row.operands[i], random);
        for (auto& [name, program] : programs) program.set(graph.inputs[i], drawn);
        values.emplace_back(drawn);
      }
      const Plain expected = row.reference(values);
      for (auto& [name, program] : programs) {
        program.run();
        QString fault = mismatch(program.output(), expected, row.tolerance);
        for (size_t input = 0, output = 1; replay == 2 && input < values.size() && output < graph.outputs.size();
             ++input) {
          if (row.operands[input].dtype == DType::F32)
            fault += gradientFault(row, values, input, graph.weights, program.output(output++), random);
        }
        QVERIFY2(fault.isEmpty(), qPrintable(name + fault));
      }
    }
  }

  void everyRegisteredOpAndFunctionHasACase() {
    // These have tables of their own, in the suites lane_sweep and neural_rollout.
    std::set<std::type_index> ops{typeid(logic_lanes::Sweep), typeid(logic_lanes::SweepGradient),
                                  typeid(neural_ca::Rollout), typeid(neural_ca::RolloutGradient)};
    std::set<int> functions;
    for (const OpCase& row : opCases()) {
      for (const auto& node : topologicalOrder(CaseGraph(row).outputs)) {
        const Op* op = node->op.get();
        if (op) ops.insert(typeid(*op));
        const auto* elementwise = dynamic_cast<const Elementwise*>(op);
        if (elementwise && !node->inputs.empty()) functions.insert(elementwise->expression().code.back().function);
      }
    }
    const Kernels kernels = builtinKernels();
    for (const std::type_index& type : kernels.cpu.opTypes()) QVERIFY2(ops.contains(type), type.name());
    if (KILN_WITH_VULKAN) QVERIFY(kernels.vulkan.opTypes() == kernels.cpu.opTypes());
    for (int function = 0; function < std::ssize(scalarFunctions()); ++function) {
      QVERIFY2(functions.contains(function), std::string(scalarFunctions()[function].name).c_str());
    }
  }
};

KILN_SUITE(OpsTest);

}  // namespace kiln::test

#include "ops_test.moc"
