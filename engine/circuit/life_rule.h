#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "engine/circuit/bit_planes.h"
#include "engine/circuit/netlist.h"

namespace kiln {

/// A two-state rule that depends only on a cell and on how many of its eight neighbours are alive.
struct LifeRule {
  std::array<bool, 9> birth{};
  std::array<bool, 9> survival{};

  /// Reads "B3/S23", "S23/B3", "23/3" or a well-known name such as "HighLife", in any letter case.
  static std::optional<LifeRule> parse(std::string_view text);

  /// The rule that a circuit follows, if it has one channel and is Life-like on all 512 neighbourhoods.
  static std::optional<LifeRule> of(const Netlist& netlist);

  /// Such as "B3/S23".
  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool next(bool alive, int neighbours) const { return (alive ? survival : birth).at(neighbours); }
  /// The rule on channel 0 of a one-channel automaton.
  [[nodiscard]] Netlist netlist() const;
  bool operator==(const LifeRule&) const = default;
};

/// A batch of 3×3 boards, of which number n has the bits of n as its cells.
inline constexpr Grid everyBoardGrid{1 << neighbourhood, 3, 3, Boundary::Periodic};
BitPlanes everyBoard();

}  // namespace kiln
