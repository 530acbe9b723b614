#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/base/fields.h"

namespace kiln {

/// A model as a row of blocks from its inputs to its outputs, for the window to draw and edit.
struct Stack {
  struct Number {
    std::string name;
    double value;
    double low;
    double high;
    bool whole;

    /// Of a setting that is a whole number.
    static Number of(const Fields& fields, std::string_view key, std::string name) {
      const Field& field = *findField(fields, key);
      return {std::move(name), static_cast<double>(std::get<int64_t>(field.get())), field.low, field.high, true};
    }
  };

  struct Block {
    enum class Role : uint8_t { End, Linear, Core, Pointwise, Sum };

    std::string name;
    std::string detail;
    int64_t width;
    Role role = Role::End;
    std::optional<Number> number{};
    bool removable = false;
  };

  struct Addition {
    std::string id;
    std::string label;
  };

  std::vector<Block> blocks;  ///< The first is the inputs, and the last the outputs.
  std::vector<Addition> additions{};
  bool isReorderable = false;
};

/// Blocks are counted from the first after the inputs.
struct StackEdit {
  enum class Kind : uint8_t { Add, Remove, Swap, Resize };

  Kind kind;
  int block;
  int other = 0;  ///< The addition to put after the block, or the block to swap it with.
  double number = 0;
};

}  // namespace kiln
