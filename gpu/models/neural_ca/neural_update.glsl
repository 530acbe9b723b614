// A workgroup computes the updates of blocks of the listed cells.
shared int cells[BLOCK];

void computeBlock(int step, int thread, int first, int count) {
  for (int item = thread; item < BLOCK * QUADS; item += THREADS) {
    const int row = item / QUADS;
    const int listed = list[min(first + row, CELLS - 1)];
    const int cell = first + row < count ? listed : -1;
    if (item % QUADS == 0) cells[row] = cell;
    perceive(step, row, cell, item % QUADS);
  }
  barrier();
  computeHidden(thread);
  barrier();
  for (int item = thread; item < BLOCK * QUADS; item += THREADS) {
    const int row = item % BLOCK;
    const int column = item / BLOCK;
    vec4 sums[1] = vec4[](outputLayer[HIDDEN * QUADS + column]);
    MULTIPLY(1, sums, units, HIDDEN_STRIDE, row, outputLayer, QUADS, column, HIDDEN_QUADS)
    if (cells[row] >= 0) updates[cells[row] * QUADS + column] = sums[0];
  }
  barrier();
}

void run(uint group, uint thread) {
  const int step = arguments.x;
  const int count = counts[step];
  for (int first = int(group) * BLOCK; first < count; first += UPDATERS * BLOCK) computeBlock(step, int(thread), first, count);
}
