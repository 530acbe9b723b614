#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/tensor/expression.h"

namespace kiln::cpu {

/// A run of an expression's float arithmetic, whose running value stays in vector registers.
/// It rounds after each operation, as the separate loops do.
class Chain {
 public:
  /// It takes elements in multiples of this.
  static constexpr int stretch = 256;

  struct Link {
    enum class Kind : uint8_t { Load, Store, Add, Subtract, Multiply, Divide, Maximum, Minimum, Negate, Sqrt };
    Kind kind;
    bool uniform;  ///< Whether all elements share the operand.
    int operand;   ///< An instruction's position.
  };
  using Run = void (*)(std::span<const Link> links, const uint32_t* const* values, int count);

  static bool takes(const Instruction& instruction);

  /// Of the instructions at these positions, in order. It stores only those values that are read from memory.
  Chain(const Expression& expression, std::span<const int> members);

  /// `values` says where each instruction's elements are, or are to go.
  void operator()(const uint32_t* const* values, int count) const { run_(links_, values, count); }

 private:
  std::vector<Link> links_;
  Run run_;
};

}  // namespace kiln::cpu
