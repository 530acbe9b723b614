#include "engine/tensor/expression.h"

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/tensor/scalar_function.h"

namespace kiln {

Access Access::dense(const Shape& shape) {
  Access access{0, denseStrides(shape)};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) access.strides[axis] = 0;
  }
  return access;
}

std::vector<Access::Run> Access::runs(const Shape& shape) const {
  std::vector<Run> merged;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    if (!merged.empty() && merged.back().stride == shape[axis] * strides[axis]) {
      merged.back() = {merged.back().length * shape[axis], strides[axis]};
    } else {
      merged.push_back({shape[axis], strides[axis]});
    }
  }
  if (merged.empty()) merged.push_back({1, 0});
  return merged;
}

bool Access::isUniform() const {
  return std::ranges::all_of(strides, [](int64_t stride) { return stride == 0; });
}

Instruction Instruction::load(int operand, DType dtype, Access access) {
  return {.kind = Kind::Load, .dtype = dtype, .operand = operand, .access = std::move(access)};
}

Instruction Instruction::index(Access access) {
  return {.kind = Kind::Index, .dtype = DType::I32, .access = std::move(access)};
}

Instruction Instruction::literal(DType dtype, uint32_t bits) {
  return {.kind = Kind::Literal, .dtype = dtype, .bits = bits};
}

Instruction Instruction::call(int function, std::vector<int> arguments) {
  return {.kind = Kind::Call,
          .dtype = scalarFunctions()[function].result,
          .function = function,
          .arguments = std::move(arguments)};
}

Expression::Expression(Shape over, Instruction only) : shape(std::move(over)), code{std::move(only)}, results{0} {}

Expression Expression::copyOf(int operand, const TensorType& type) {
  return {type.shape, Instruction::load(operand, type.dtype, Access::dense(type.shape))};
}

int Expression::add(Instruction instruction) {
  code.push_back(std::move(instruction));
  return countOf(code) - 1;
}

std::vector<bool> Expression::uniformInstructions() const {
  std::vector<bool> uniform;
  uniform.reserve(code.size());
  for (const Instruction& instruction : code) {
    uniform.push_back(
        instruction.access.isUniform() &&
        std::ranges::all_of(instruction.arguments, [&](int argument) -> bool { return uniform[argument]; }));
  }
  return uniform;
}

}  // namespace kiln
