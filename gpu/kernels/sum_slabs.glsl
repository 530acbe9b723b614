// Adds up SLABS partial results of SIZE floats each, in order.
void run(uint group, uint thread) {
  uint at = group * THREADS + thread;
  if (at >= SIZE) return;
  float sum = 0.0;
  for (uint slab = 0; slab < SLABS; ++slab) sum += partials[slab * SIZE + at];
  result[at] = sum;
}
