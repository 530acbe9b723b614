// A workgroup takes blocks of the cells that a step updated back through both layers. It adds the gradient of the
// weights to a share of its own, which holds the hidden layer and then the output layer.
const int UPDATE_STRIDE = QUADS + 1;
const int OUTPUT_LAYER = (4 * INPUT_QUADS + 1) * HIDDEN_QUADS;
const int SHARE = OUTPUT_LAYER + (HIDDEN + 1) * QUADS;

shared vec4 ofUpdates[BLOCK * UPDATE_STRIDE];

// Adds one 4×4 tile of leftᵀ × right to a layer's gradient. The first row of tiles also adds to the biases.
#define ADD_TILE(layer, item, left, leftQuads, right, rightQuads)                                \
  {                                                                                              \
    const int row = (item) / rightQuads;                                                         \
    const int column = (item) % rightQuads;                                                      \
    const int first = layer + 4 * row * rightQuads + column;                                     \
    const int biases = layer + 4 * leftQuads * rightQuads + column;                              \
    vec4 old[4];                                                                                 \
    for (int i = 0; i < 4; ++i) old[i] = shares[first + i * rightQuads];                         \
    const vec4 oldBias = row == 0 ? shares[biases] : vec4(0.0);                                  \
    vec4 sums[4] = vec4[](vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));                           \
    vec4 bias = vec4(0.0);                                                                       \
    for (int cell = 0; cell < BLOCK; ++cell) {                                                   \
      const vec4 values = left[cell * (leftQuads + 1) + row];                                    \
      const vec4 gradients = right[cell * (rightQuads + 1) + column];                            \
      for (int i = 0; i < 4; ++i) sums[i] = fma(gradients, vec4(values[i]), sums[i]);            \
      bias += gradients;                                                                         \
    }                                                                                            \
    for (int i = 0; i < 4; ++i) shares[first + i * rightQuads] = old[i] + sums[i];               \
    if (row == 0) shares[biases] = oldBias + bias;                                               \
  }

// The hidden units become their gradient.
void reverseOutputLayer(int thread) {
  const int rows = BLOCK / 4;
  for (int item = thread; item < rows * HIDDEN_QUADS; item += THREADS) {
    const int row = item % rows;
    const int column = item / rows;
    vec4 sums[4] = vec4[](vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));
    MULTIPLY(4, sums, ofUpdates, UPDATE_STRIDE, row, outputTransposed, HIDDEN_QUADS, column, QUADS)
    for (int i = 0; i < 4; ++i) {
      const int at = (row + i * rows) * HIDDEN_STRIDE + column;
      units[at] = mix(vec4(0.0), sums[i], greaterThan(units[at], vec4(0.0)));
    }
  }
}

void reverseHiddenLayer(int step, int thread, int firstListed, int listed) {
  const int rows = BLOCK / 2;
  for (int item = thread; item < rows * INPUT_QUADS; item += THREADS) {
    const int row = item % rows;
    const int column = item / rows;
    vec4 sums[2] = vec4[](vec4(0.0), vec4(0.0));
    MULTIPLY(2, sums, units, HIDDEN_STRIDE, row, hiddenTransposed, INPUT_QUADS, column, HIDDEN_QUADS)
    for (int i = 0; i < 2; ++i) {
      if (row + i * rows >= listed) continue;
      ofSeen[(step % 2 * CELLS + lists[firstListed + row + i * rows]) * INPUT_QUADS + column] = sums[i];
    }
  }
}

void reverseStep(int step, int group, int thread) {
  const int share = group * SHARE;
  const int count = counts[step];
  for (int block = group; block * BLOCK < count; block += SHARES) {
    const int firstListed = step * CELLS + block * BLOCK;
    const int listed = count - block * BLOCK;
    for (int item = thread; item < BLOCK * QUADS; item += THREADS) {
      const int row = item / QUADS;
      const int cell = row < listed ? lists[firstListed + row] : -1;
      perceive(step, row, cell, item % QUADS);
    }
    // From the other end, so that other threads wait for these loads than for those above.
    for (int item = THREADS - 1 - thread; item < BLOCK * QUADS; item += THREADS) {
      const int row = item / QUADS;
      const vec4 gradient = gathered(step + 1, lists[firstListed + min(row, listed - 1)], item % QUADS);
      ofUpdates[row * UPDATE_STRIDE + item % QUADS] = row < listed ? gradient : vec4(0.0);
    }
    barrier();
    computeHidden(thread);
    barrier();
    for (int item = thread; item < HIDDEN_QUADS * QUADS; item += THREADS)
      ADD_TILE(share + OUTPUT_LAYER, item, units, HIDDEN_QUADS, ofUpdates, QUADS)
    barrier();
    reverseOutputLayer(thread);
    barrier();
    reverseHiddenLayer(step, thread, firstListed, listed);
    // From the other end, where threads have had less to do.
    for (int item = THREADS - 1 - thread; item < INPUT_QUADS * HIDDEN_QUADS; item += THREADS)
      ADD_TILE(share, item, seen, INPUT_QUADS, units, HIDDEN_QUADS)
    barrier();
  }
}

// The first workgroups take the step before this one back. They gather what they need themselves, so as not to wait
// for the others, which do that for all cells.
void run(uint group, uint thread) {
  const int step = arguments.x;
  if (step > steps[0]) return;
  if (group >= SHARES)
    storeGathered(step, (int(group) - SHARES) * THREADS + int(thread));
  else if (step > 0)
    reverseStep(step - 1, int(group), int(thread));
}
