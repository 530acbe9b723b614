#pragma once

#include <cstdint>

/// The independent uses of a run's seed. Stream 0 is the wiring.
namespace kiln::automata::streams {

inline constexpr uint32_t start = 1;
inline constexpr uint32_t fire = 2;
inline constexpr uint32_t check = 3;
inline constexpr uint32_t preview = 4;
inline constexpr uint32_t noise = 5;
inline constexpr uint32_t length = 6;
inline constexpr uint32_t pool = 7;
inline constexpr uint32_t damage = 8;
inline constexpr uint32_t restart = 9;
inline constexpr uint32_t cases = 10;

}  // namespace kiln::automata::streams
