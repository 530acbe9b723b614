#pragma once

namespace kiln::cpu {

/// How many 32-bit elements a cache line holds.
inline constexpr int lineElements = 16;

/// Asks for a line to be brought into the second-level cache. Any address will do.
[[gnu::always_inline]] inline void prefetch(const void* address) { __builtin_prefetch(address, 0, 2); }

}  // namespace kiln::cpu
