// Takes a block of listed cells to the hidden layer. A row of each shared matrix is a cell. Rows are an odd number of
// quads apart, so that threads on neighbouring cells read different banks.
const int SEEN_STRIDE = INPUT_QUADS + 1;
const int HIDDEN_STRIDE = HIDDEN_QUADS + 1;

shared vec4 seen[BLOCK * SEEN_STRIDE];
shared vec4 units[BLOCK * HIDDEN_STRIDE];

// Adds to ROWS sums the product of as many rows of `left`, which are BLOCK / ROWS apart, and a quad of columns.
#define MULTIPLY(ROWS, sums, left, stride, row, right, columns, column, depth)                                    \
  for (int k = 0; k < depth; ++k) {                                                                               \
    const int first = 4 * k * columns + column;                                                                   \
    const mat4 weights =                                                                                          \
        mat4(right[first], right[first + columns], right[first + 2 * columns], right[first + 3 * columns]);       \
    for (int i = 0; i < ROWS; ++i) {                                                                              \
      const vec4 values = left[(row + i * (BLOCK / ROWS)) * stride + k];                                          \
      for (int j = 0; j < 4; ++j) sums[i] = fma(weights[j], vec4(values[j]), sums[i]);                            \
    }                                                                                                             \
  }

// A cell of -1 sees zeros.
void perceive(int step, int row, int cell, int quad) {
  vec4 across = vec4(0.0);
  vec4 down = vec4(0.0);
  for (int which = 0; which < 9; ++which) {
    const int other = cell < 0 ? -1 : neighbourOf(cell, which);
    const vec4 stored = tape[(slotOf(step) * CELLS + max(other, 0)) * QUADS + quad];
    const vec4 value = other < 0 ? vec4(0.0) : stored;
    if (FILTERS == 9 || which == 4) seen[row * SEEN_STRIDE + (FILTERS == 9 ? which : 0) * QUADS + quad] = value;
    across += sobelAcross(which) * value;
    down += sobelDown(which) * value;
  }
  if (FILTERS == 9) return;
  seen[row * SEEN_STRIDE + QUADS + quad] = across;
  seen[row * SEEN_STRIDE + 2 * QUADS + quad] = down;
}

void computeHidden(int thread) {
  const int rows = BLOCK / 4;
  for (int item = thread; item < rows * HIDDEN_QUADS; item += THREADS) {
    const int row = item / HIDDEN_QUADS;
    const int column = item % HIDDEN_QUADS;
    const vec4 bias = hiddenLayer[4 * INPUT_QUADS * HIDDEN_QUADS + column];
    vec4 sums[4] = vec4[](bias, bias, bias, bias);
    MULTIPLY(4, sums, seen, SEEN_STRIDE, row, hiddenLayer, HIDDEN_QUADS, column, INPUT_QUADS)
    for (int i = 0; i < 4; ++i) units[(row + i * rows) * HIDDEN_STRIDE + column] = max(sums[i], 0.0);
  }
}
