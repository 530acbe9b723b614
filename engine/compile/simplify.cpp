#include "engine/compile/simplify.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/base/numbers.h"
#include "engine/tensor/scalar_function.h"

namespace kiln {
namespace {

using Kind = Instruction::Kind;

/// The argument that a call just passes on, if there is one.
std::optional<int> passedArgument(const Expression& expression, const Instruction& call) {
  const std::string_view name = scalarFunctions()[call.function].name;
  const auto isLiteral = [&](int argument, float value) {
    return expression.code[call.arguments[argument]] ==
           Instruction::literal(DType::F32, std::bit_cast<uint32_t>(value));
  };
  if (name == "stopGradient") return call.arguments[0];
  if ((name == "multiply" || name == "divide") && isLiteral(1, 1)) return call.arguments[0];
  if (name == "multiply" && isLiteral(0, 1)) return call.arguments[1];
  if (name == "subtract" && isLiteral(1, 0)) return call.arguments[0];
  return std::nullopt;
}

std::optional<Access> reshapedAccess(const Access& access, const Shape& from, const Shape& to) {
  std::vector<Access::Run> runs = access.runs(from);
  Access result{access.offset, Shape(to.size(), 0)};
  // Each new axis, innermost first, must be cut from a single run.
  for (size_t axis = to.size(); axis-- > 0;) {
    if (to[axis] == 1) continue;
    Access::Run& run = runs.back();
    if (run.length % to[axis] != 0) return std::nullopt;
    result.strides[axis] = run.stride;
    run = {run.length / to[axis], run.stride * to[axis]};
    if (run.length == 1) runs.pop_back();
  }
  return result;
}

}  // namespace

int addSimplified(Expression& target, Instruction instruction) {
  if (instruction.kind == Kind::Call) {
    if (const auto passed = passedArgument(target, instruction)) return *passed;
    if (std::ranges::all_of(instruction.arguments, [&](int at) { return target.code[at].kind == Kind::Literal; })) {
      std::array<uint32_t, maxArity> bits{};
      std::ranges::transform(instruction.arguments, bits.begin(), [&](int at) { return target.code[at].bits; });
      instruction = Instruction::literal(instruction.dtype, scalarFunctions()[instruction.function].evaluate(bits));
    }
  }
  const auto twin = std::ranges::find(target.code, instruction);
  return twin != target.code.end() ? static_cast<int>(twin - target.code.begin()) : target.add(std::move(instruction));
}

int splice(Expression& target, const Expression& source, const LoadSubstitution& substitute) {
  std::vector<int> moved;
  for (Instruction instruction : source.code) {
    const std::optional<int> known =
        instruction.kind == Kind::Load && substitute ? substitute(instruction) : std::nullopt;
    for (int& argument : instruction.arguments) argument = moved[argument];
    moved.push_back(known ? *known : addSimplified(target, std::move(instruction)));
  }
  return moved[source.results[0]];
}

void removeDeadCode(Expression& expression) {
  std::vector<bool> live(expression.code.size());
  for (const int result : expression.results) live[result] = true;
  for (size_t at = live.size(); at-- > 0;) {
    if (!live[at]) continue;
    for (const int argument : expression.code[at].arguments) live[argument] = true;
  }
  std::vector<Instruction> code = std::exchange(expression.code, {});
  std::vector<int> moved(code.size());
  for (size_t at = 0; at < code.size(); ++at) {
    if (!live[at]) continue;
    for (int& argument : code[at].arguments) argument = moved[argument];
    moved[at] = expression.add(std::move(code[at]));
  }
  for (int& result : expression.results) result = moved[result];
}

std::vector<int> operandsOf(const Expression& expression) {
  std::vector<int> operands;
  for (const Instruction& instruction : expression.code) {
    if (instruction.kind == Kind::Load && std::ranges::find(operands, instruction.operand) == operands.end()) {
      operands.push_back(instruction.operand);
    }
  }
  return operands;
}

Expression viewed(Expression expression, const View& view) {
  for (Instruction& instruction : expression.code) {
    if (!instruction.hasAccess()) continue;
    Access access{instruction.access.offset, {}};
    for (const View::Axis& axis : view.axes()) {
      const int64_t stride = axis.source == View::noSource ? 0 : instruction.access.strides[axis.source];
      access.offset += axis.start * stride;
      access.strides.push_back(axis.length == 1 ? 0 : axis.step * stride);
    }
    instruction.access = std::move(access);
  }
  expression.shape = view.shape();
  return expression;
}

std::optional<Expression> reshaped(Expression expression, const Shape& shape) {
  for (Instruction& instruction : expression.code) {
    if (!instruction.hasAccess()) continue;
    std::optional<Access> access = reshapedAccess(instruction.access, expression.shape, shape);
    if (!access) return std::nullopt;
    instruction.access = std::move(*access);
  }
  expression.shape = shape;
  return expression;
}

}  // namespace kiln
