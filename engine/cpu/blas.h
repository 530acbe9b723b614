#pragma once

namespace kiln::cpu {

/// Readies OpenBLAS for as many products at a time, from the calling thread's pool. It maps a buffer for each, and
/// tries for ever if it cannot, so they are mapped here. Throws Error if there is no room for them.
void reserveBlasBuffers(int threads);

/// Keeps the calling thread's products on that thread. OpenBLAS's OpenMP build takes its limit from each caller.
void keepBlasOnThisThread();

}  // namespace kiln::cpu
