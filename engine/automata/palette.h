#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/tensor/array.h"

namespace kiln::automata {

/// The colours that an automaton's scored channels stand for. Channel i is bit i of an entry's number.
struct Palette {
  using Colour = std::array<uint8_t, 3>;

  std::vector<Colour> entries;  ///< 2, 4, 8 or 16, the ground being the first; or none, for an automaton without one.

  /// In place of entries: the four scored channels are red, green and blue times alpha, and alpha, over this colour.
  std::optional<Colour> ground{};

  /// Such as "#ff8000".
  static std::optional<Colour> parseColour(std::string_view text);
  static std::string textOf(const Colour& colour);

  /// From a picture's [3, height, width] colours, with at most `limit` entries. It keeps them all if they fit.
  /// Otherwise it is the smallest palette that comes close. Entries whose numbers differ in one bit are alike where
  /// they can be.
  static Palette of(const Array& picture, int limit);
  /// From `text`'s form, if it has that.
  static std::optional<Palette> parse(std::string_view text);

  /// Such as "#000000 #ff8000".
  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool empty() const { return entries.empty() && !ground; }
  /// How many scored channels it reads.
  [[nodiscard]] int bits() const;
  /// Red, green and blue from 0 to 1. A bit between 0 and 1 mixes the entries.
  [[nodiscard]] std::array<float, 3> colourOf(std::span<const float> bits) const;
  /// From colours to the bits of the nearest entries, [bits, height, width].
  [[nodiscard]] Array encoded(const Array& picture) const;
  /// From bits to colours. If it is empty, the cells as they are.
  [[nodiscard]] Array decoded(const Array& cells) const;

  bool operator==(const Palette&) const = default;
};

}  // namespace kiln::automata
