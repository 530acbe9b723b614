// What all the rollout's shaders know about the grid. States are [step, channel, cell].

#define GRID_SIZE (CHANNELS * CELLS)

// The number of a cell's neighbour, or -1 beyond a zero boundary.
int neighbourOf(uint cell, uint which) {
  // Counted from one before the edge, to stay unsigned.
  uint x = cell % WIDTH + which % 3, y = cell / WIDTH % HEIGHT + which / 3;
  if (PERIODIC == 0 && (x == 0 || x > WIDTH || y == 0 || y > HEIGHT)) return -1;
  return int(cell - cell % (WIDTH * HEIGHT) + (y + HEIGHT - 1) % HEIGHT * WIDTH + (x + WIDTH - 1) % WIDTH);
}

#if BACKWARD
// Where the cells of one step leave what they send back to their neighbours: [step's parity, channel, neighbour, cell].
uint sentAt(uint step, uint row, uint cell) { return (step % 2 * CHANNELS * 9 + row) * PADDED_CELLS + cell; }
#endif
