#pragma once

namespace kiln::cpu {

/// Readies OpenBLAS for as many products at a time, from the calling thread's pool. It maps a buffer for each, and
/// tries for ever if it cannot, so they are mapped here. Throws Error if there is no room for them.
void reserveBlasBuffers(int threads);

}  // namespace kiln::cpu
