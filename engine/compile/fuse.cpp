#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "engine/base/numbers.h"
#include "engine/compile/schedule.h"
#include "engine/compile/simplify.h"
#include "engine/tensor/elementwise.h"
#include "engine/tensor/ops.h"
#include "engine/tensor/reduce.h"
#include "engine/tensor/scalar_function.h"

namespace kiln {
namespace {

/// Bounds the time that a shader takes to compile, and the CPU's scratch rows.
constexpr int maxInstructions = 192;
/// Code this short on scalars is repeated in each kernel that needs it, which is cheaper than a kernel of its own.
constexpr int maxRepeatedInstructions = 32;

bool isCheapToRepeat(const Expression& expression) {
  return expression.code.size() == 1 || (countOf(expression.code) <= maxRepeatedInstructions &&
                                         expression.uniformInstructions()[expression.results[0]]);
}

/// Whether an expression is at most two sums or products of one full tensor and broadcast ones, such as a bias.
/// Its readers read no more by repeating it than if it were stored.
bool isLightOnMemory(const Expression& expression) {
  int wholeLoads = 0;
  int calls = 0;
  for (const Instruction& instruction : expression.code) {
    if (instruction.kind == Instruction::Kind::Call) {
      const std::string_view name = scalarFunctions()[instruction.function].name;
      if (++calls > 2 || (name != "add" && name != "subtract" && name != "multiply")) return false;
    } else if (instruction.kind == Instruction::Kind::Load) {
      const std::vector<Access::Run> runs = instruction.access.runs(expression.shape);
      if (std::ranges::count(runs, 0, &Access::Run::stride) == 0) wholeLoads += runs.size() == 1 ? 1 : 2;
    }
  }
  return wholeLoads <= 1;
}

/// Walks the graph once, keeping each tensor as a pending expression over stored values for as long as it can.
/// In those expressions, an operand is the number of a value.
class Fuser {
 public:
  explicit Fuser(const FusionLimits& limits) : limits_(limits) {}

  Schedule run(const std::vector<Tensor>& roots) {
    const auto order = topologicalOrder(roots);
    std::unordered_map<const Node*, int> readers;
    for (const Tensor& root : roots) ++readers[root.node().get()];
    for (const auto& node : order) {
      std::set<const Node*> sources;
      for (const Tensor& input : node->inputs) sources.insert(input.node().get());
      for (const Node* source : sources) ++readers[source];
    }
    for (const auto& node : order) {
      for (Expression& output : pending_[node.get()] = visit(node)) {
        if (!limits_.enabled || (readers[node.get()] > 1 && !isCheapToRepeat(output) && !isLightOnMemory(output)))
          store(output);
      }
    }
    for (const Tensor& root : roots) {
      int value = store(pending(root));
      if (schedule_.values[value].leaf || std::ranges::count(schedule_.roots, value) > 0)
        value = compute(pending(root));
      schedule_.roots.push_back(value);
    }
    finish();
    return std::move(schedule_);
  }

 private:
  /// Elementwise work that becomes one kernel. Result i of the expression is the value outputs[i].
  struct Group {
    Expression expression;
    std::vector<int> outputs;
    int stage = 0;
  };

  Expression& pending(const Tensor& tensor) { return pending_.at(tensor.node().get())[tensor.index()]; }

  int addValue(const TensorType& type, int stage, std::shared_ptr<Node> leaf = nullptr) {
    schedule_.values.push_back({type, std::move(leaf)});
    stageOf_.push_back(stage);
    groupOf_.push_back(nullptr);
    return countOf(schedule_.values) - 1;
  }

  std::vector<Expression> visit(const std::shared_ptr<Node>& node) {
    const TensorType& type = node->types[0];
    const Op* op = node->op.get();
    if (!op) return {Expression::copyOf(addValue(type, 0, node), type)};
    if (std::ranges::all_of(node->types, [](const TensorType& output) { return output.size() == 0; })) {
      std::vector<Expression> empties;
      empties.reserve(node->types.size());
      for (const TensorType& output : node->types)
        empties.emplace_back(output.shape, Instruction::literal(output.dtype, 0));
      return empties;
    }
    if (const auto* elementwise = dynamic_cast<const Elementwise*>(op))
      return {inlineInputs(*elementwise, node->inputs)};
    if (const auto* view = dynamic_cast<const View*>(op)) {
      Expression& source = pending(node->inputs[0]);
      if (type.size() > node->inputs[0].size() && !isCheapToRepeat(source)) store(source);
      return {viewed(source, *view)};
    }
    if (dynamic_cast<const Reshape*>(op)) {
      Expression& source = pending(node->inputs[0]);
      if (auto direct = reshaped(source, type.shape)) return {std::move(*direct)};
      return {Expression::copyOf(store(source), type)};
    }
    if (const auto* reduce = dynamic_cast<const Reduce*>(op)) {
      Expression source = pending(node->inputs[0]);
      auto inputs = takeOperands(source);
      return addStep(std::make_shared<Reduce>(reduce->over(std::move(source))), std::move(inputs), node->types);
    }
    std::vector<Schedule::Operand> inputs;
    inputs.reserve(node->inputs.size());
    for (const Tensor& input : node->inputs) inputs.push_back({store(pending(input)), input.type()});
    return addStep(node->op, std::move(inputs), node->types);
  }

  std::vector<Expression> addStep(std::shared_ptr<const Op> op, std::vector<Schedule::Operand> inputs,
                                  const std::vector<TensorType>& types) {
    Schedule::Step step{std::move(op), std::move(inputs), {}, 1};
    for (const Schedule::Operand& input : step.inputs) step.stage = std::max(step.stage, stageOf_[input.value] + 1);
    std::vector<Expression> outputs;
    for (const TensorType& type : types) {
      step.outputs.push_back(addValue(type, step.stage));
      outputs.push_back(Expression::copyOf(step.outputs.back(), type));
    }
    schedule_.steps.push_back(std::move(step));
    return outputs;
  }

  [[nodiscard]] bool fits(const Expression& expression, int outputs) const {
    return countOf(expression.code) <= maxInstructions && countOf(operandsOf(expression)) + outputs <= limits_.buffers;
  }

  Expression inlineInputs(const Elementwise& op, const std::vector<Tensor>& inputs) {
    while (true) {
      Expression fused(op.expression().shape);
      fused.results = {splice(fused, op.expression(),
                              [&](const Instruction& load) { return splice(fused, pending(inputs[load.operand])); })};
      removeDeadCode(fused);
      // A reduction that reads this expression needs up to two buffers of its own.
      if (fits(fused, 2)) return fused;
      const auto length = [&](const Tensor& input) { return pending(input).code.size(); };
      const Tensor& longest = *std::ranges::max_element(inputs, {}, length);
      if (length(longest) == 1) return fused;
      store(pending(longest));
    }
  }

  /// Makes sure that a buffer holds the expression's values, and turns the expression into a load of it.
  int store(Expression& expression) {
    const TensorType type{expression.resultType(), expression.shape};
    const int operand = expression.code[0].operand;
    if (expression.code == Expression::copyOf(operand, type).code &&
        schedule_.values[operand].type.size() == type.size())
      return operand;
    const int value = compute(expression);
    expression = Expression::copyOf(value, type);
    return value;
  }

  /// Adds the expression to the earliest kernel of its shape that can take it, and returns the new value.
  int compute(const Expression& expression) {
    const TensorType type{expression.resultType(), expression.shape};
    if (type.size() == 0) return addValue(type, 0);
    int stage = 1;
    for (const Instruction& load : expression.code) {
      if (load.kind != Instruction::Kind::Load) continue;
      const Group* source = groupOf_[load.operand];
      const bool sameElement =
          source && source->expression.shape == type.shape && load.access == Access::dense(type.shape);
      stage = std::max(stage, stageOf_[load.operand] + (sameElement ? 0 : 1));
    }
    for (;; ++stage) {
      Group& group = groups_.try_emplace({stage, type.shape}, Group{Expression(type.shape), {}, stage}).first->second;
      if (!limits_.enabled && !group.outputs.empty()) continue;
      Expression joined = group.expression;
      const int result = splice(joined, expression, [&](const Instruction& load) -> std::optional<int> {
        if (groupOf_[load.operand] != &group) return std::nullopt;
        return group.expression.results[std::ranges::find(group.outputs, load.operand) - group.outputs.begin()];
      });
      joined.results.push_back(result);
      if (!group.outputs.empty() && !fits(joined, countOf(joined.results))) continue;
      group.expression = std::move(joined);
      group.outputs.push_back(addValue(type, stage));
      groupOf_.back() = &group;
      return group.outputs.back();
    }
  }

  /// Renumbers the operands of an expression from 0, and returns the values that they stand for.
  std::vector<Schedule::Operand> takeOperands(Expression& expression) const {
    const std::vector<int> values = operandsOf(expression);
    for (Instruction& load : expression.code) {
      if (load.kind == Instruction::Kind::Load)
        load.operand = static_cast<int>(std::ranges::find(values, load.operand) - values.begin());
    }
    std::vector<Schedule::Operand> operands;
    operands.reserve(values.size());
    for (const int value : values) operands.push_back({value, schedule_.values[value].type});
    return operands;
  }

  /// Turns the groups into steps, without the outputs that only their own kernel reads.
  void finish() {
    std::set<int> read(schedule_.roots.begin(), schedule_.roots.end());
    for (const Schedule::Step& step : schedule_.steps) {
      for (const Schedule::Operand& input : step.inputs) read.insert(input.value);
    }
    for (auto entry = groups_.rbegin(); entry != groups_.rend(); ++entry) {
      Group& group = entry->second;
      Schedule::Step step{nullptr, {}, {}, group.stage};
      const std::vector<int> results = std::exchange(group.expression.results, {});
      for (size_t i = 0; i < results.size(); ++i) {
        if (!read.contains(group.outputs[i])) continue;
        group.expression.results.push_back(results[i]);
        step.outputs.push_back(group.outputs[i]);
      }
      if (step.outputs.empty()) continue;
      removeDeadCode(group.expression);
      step.inputs = takeOperands(group.expression);
      for (const Schedule::Operand& input : step.inputs) read.insert(input.value);
      step.op = std::make_shared<Elementwise>(std::move(group.expression));
      schedule_.steps.push_back(std::move(step));
    }
    std::ranges::stable_sort(schedule_.steps, {}, &Schedule::Step::stage);
  }

  FusionLimits limits_;
  Schedule schedule_;
  std::unordered_map<const Node*, std::vector<Expression>> pending_;
  std::map<std::pair<int, Shape>, Group> groups_;  // One for each stage and shape, which rules out cycles.
  std::vector<int> stageOf_;
  std::vector<const Group*> groupOf_;
};

}  // namespace

Schedule fuse(const std::vector<Tensor>& roots, const FusionLimits& limits) { return Fuser(limits).run(roots); }

}  // namespace kiln
