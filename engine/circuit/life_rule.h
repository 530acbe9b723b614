#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "engine/circuit/netlist.h"

namespace kiln {

/// A two-state rule that depends only on a cell and on how many of its eight neighbours are alive.
struct LifeRule {
  std::array<bool, 9> birth{};
  std::array<bool, 9> survival{};

  /// Reads "B3/S23", "S23/B3", "23/3" or a well-known name such as "HighLife", in any letter case.
  static std::optional<LifeRule> parse(std::string_view text);

  [[nodiscard]] bool next(bool alive, int neighbours) const { return (alive ? survival : birth).at(neighbours); }
  /// The rule on channel 0 of a one-channel automaton.
  [[nodiscard]] Netlist netlist() const;
  bool operator==(const LifeRule&) const = default;
};

}  // namespace kiln
