// Each thread takes ITEMS elements, a workgroup apart, and loads them all before it stores any.
void run(uint group, uint thread) {
  uint first = group * (THREADS * ITEMS) + thread;
  if (first >= SIZE) return;
  Results results[ITEMS];
  [[unroll]] for (uint item = 0; item < ITEMS; ++item) {
    uint index = first + item * THREADS;
    results[item] = evaluate(index < SIZE ? index : first);
  }
  [[unroll]] for (uint item = 0; item < ITEMS; ++item) {
    uint index = first + item * THREADS;
    if (index < SIZE) store(index, results[item]);
  }
}
