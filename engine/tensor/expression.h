#pragma once

#include <vector>

#include "engine/tensor/array.h"

namespace kiln {

/// Maps the coordinates of an expression's element to a flat position: offset + Σ coordinate * stride.
struct Access {
  int64_t offset = 0;
  Shape strides;  ///< 0 on axes of length 1, so that equal maps compare equal.

  static Access dense(const Shape& shape);
  bool operator==(const Access&) const = default;

  struct Run {
    int64_t length;
    int64_t stride;
  };
  /// The same map over as few axes as possible, outermost first. Never empty.
  [[nodiscard]] std::vector<Run> runs(const Shape& shape) const;
  [[nodiscard]] bool isUniform() const;
};

struct Instruction {
  enum class Kind : uint8_t {
    Load,     ///< The element of an operand at `access`.
    Index,    ///< The position that `access` gives, as an integer.
    Literal,  ///< The value with these `bits`.
    Call,     ///< A scalar function of earlier instructions.
  };

  Kind kind = Kind::Literal;
  DType dtype = DType::F32;
  int operand = 0;
  Access access{};
  uint32_t bits = 0;
  int function = 0;  ///< A position in `scalarFunctions()`.
  std::vector<int> arguments{};

  static Instruction load(int operand, DType dtype, Access access);
  static Instruction index(Access access);
  static Instruction literal(DType dtype, uint32_t bits);
  static Instruction call(int function, std::vector<int> arguments);

  [[nodiscard]] bool hasAccess() const { return kind == Kind::Load || kind == Kind::Index; }
  bool operator==(const Instruction&) const = default;
};

/// Straight-line code that runs once for each element of a shape.
struct Expression {
  Shape shape;
  std::vector<Instruction> code;
  std::vector<int> results;  ///< The instruction that gives each output.

  explicit Expression(Shape over = {}) : shape(std::move(over)) {}
  /// The expression with a single instruction as its result.
  Expression(Shape over, Instruction only);
  /// Reads a whole dense operand.
  static Expression copyOf(int operand, const TensorType& type);

  /// Appends an instruction and returns its position.
  int add(Instruction instruction);
  [[nodiscard]] DType resultType(int result = 0) const { return code[results[result]].dtype; }
  /// For each instruction, whether it has the same value for all elements.
  [[nodiscard]] std::vector<bool> uniformInstructions() const;
};

}  // namespace kiln
