// Adds up SLABS partial results of SIZE floats each, in order.
void run(uint group, uint thread) {
  uint at = group * THREADS + thread;
  if (at >= SIZE) return;
  float sum = 0.0;
  // Reading several before adding any hides the wait for memory.
  const uint burst = min(SLABS, 32);
  for (uint first = 0; first < SLABS; first += burst) {
    float read[burst];
    [[unroll]] for (uint i = 0; i < burst; ++i) read[i] = partials[min(first + i, SLABS - 1) * SIZE + at];
    [[unroll]] for (uint i = 0; i < burst; ++i) sum += first + i < SLABS ? read[i] : 0.0;
  }
  result[at] = sum;
}
