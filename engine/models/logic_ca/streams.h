#pragma once

#include <cstdint>

/// The independent uses of a run's seed. Stream 0 is the wiring.
namespace kiln::logic_ca::streams {

inline constexpr uint32_t start = 1;
inline constexpr uint32_t fire = 2;
inline constexpr uint32_t check = 3;
inline constexpr uint32_t preview = 4;

}  // namespace kiln::logic_ca::streams
