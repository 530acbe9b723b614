#pragma once

#include <array>
#include <cstdint>

#include "engine/models/supervised/tiles.h"

/// Vectors go by reference, since how they are passed by value depends on the instruction set.
namespace kiln::network {

using Eight = float __attribute__((vector_size(32), may_alias));
using EightInts = int32_t __attribute__((vector_size(32), may_alias));
using Four = float __attribute__((vector_size(16), may_alias));

inline constexpr int rowParts = supervised::tileCases / 8;

/// One value for all the cases of a tile.
struct Row {
  Eight parts[rowParts];
};

/// Adds the sum of each of four vectors to its place in `totals`.
inline void addSums(const Eight* four, Four& totals) {
  const auto fold = [](const Eight& a, const Eight& b, Eight& both) {
    both = __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13) +
           __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
  };
  Eight first;
  Eight second;
  fold(four[0], four[1], first);
  fold(four[2], four[3], second);
  const Eight all = __builtin_shufflevector(first, second, 0, 1, 8, 9, 4, 5, 12, 13) +
                    __builtin_shufflevector(first, second, 2, 3, 10, 11, 6, 7, 14, 15);
  totals += __builtin_shufflevector(all, all, 0, 1, 2, 3) + __builtin_shufflevector(all, all, 4, 5, 6, 7);
}

}  // namespace kiln::network
