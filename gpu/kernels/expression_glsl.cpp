#include "gpu/kernels/expression_glsl.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "engine/tensor/scalar_function.h"
#include "gpu/kernels/scalar.glsl.h"

namespace kiln::gpu {
namespace {

/// Unsigned arithmetic wraps, which makes negative strides work.
std::string position(const Access& access, const Shape& shape) {
  std::string sum = fmt::format("{}u", static_cast<uint32_t>(access.offset));
  const std::vector<Access::Run> runs = access.runs(shape);
  int64_t inner = 1;
  for (size_t axis = runs.size(); axis-- > 0; inner *= runs[axis].length) {
    if (runs[axis].stride == 0) continue;
    const std::string wrap = axis == 0 ? "" : fmt::format(" % {}u", runs[axis].length);
    sum += fmt::format(" + index / {}u{} * {}u", inner, wrap, static_cast<uint32_t>(runs[axis].stride));
  }
  return sum;
}

std::string functionGlsl(int index) {
  const ScalarFunction& function = scalarFunctions()[index];
  std::vector<std::string> parameters;
  parameters.reserve(function.parameters.size());
  for (size_t i = 0; i < function.parameters.size(); ++i)
    parameters.push_back(fmt::format("{} {}", glslType(function.parameters[i]), "abc"[i]));
  // `precise` stops rewrites such as x * 0 = 0, which are wrong for NaN and infinity.
  return fmt::format("{0} f{1}({2}) {{ precise {0} y = {3}; return y; }}\n", glslType(function.result), index,
                     fmt::join(parameters, ", "), function.glsl);
}

std::string valueGlsl(const Instruction& instruction, const Shape& shape) {
  switch (instruction.kind) {
    case Instruction::Kind::Load:
      return fmt::format("operand{}[{}]", instruction.operand, position(instruction.access, shape));
    case Instruction::Kind::Index: return fmt::format("int({})", position(instruction.access, shape));
    case Instruction::Kind::Literal:
      return fmt::format("{}({}u)", instruction.dtype == DType::F32 ? "uintBitsToFloat" : "int", instruction.bits);
    case Instruction::Kind::Call: break;
  }
  return fmt::format("f{}(v{})", instruction.function, fmt::join(instruction.arguments, ", v"));
}

}  // namespace

std::string expressionGlsl(const Expression& expression) {
  std::string glsl(scalarGlsl);
  std::set<int> defined;
  std::string body;
  for (size_t at = 0; at < expression.code.size(); ++at) {
    const Instruction& instruction = expression.code[at];
    if (instruction.kind == Instruction::Kind::Call && defined.insert(instruction.function).second)
      glsl += functionGlsl(instruction.function);
    body += fmt::format("  {} v{} = {};\n", glslType(instruction.dtype), at, valueGlsl(instruction, expression.shape));
  }
  glsl += "struct Results {";
  for (int i = 0; i < std::ssize(expression.results); ++i)
    glsl += fmt::format(" {} r{};", glslType(expression.resultType(i)), i);
  return glsl + fmt::format(" }};\nResults evaluate(uint index) {{\n{}  return Results(v{});\n}}\n", body,
                            fmt::join(expression.results, ", v"));
}

std::vector<Dispatch::Binding> operandBindings(const VulkanContext& context) {
  std::vector<Dispatch::Binding> bindings;
  bindings.reserve(context.inputCount());
  for (int i = 0; i < context.inputCount(); ++i)
    bindings.push_back(reads(fmt::format("operand{}", i), glslType(context.inputType(i).dtype), context.input(i)));
  return bindings;
}

}  // namespace kiln::gpu
