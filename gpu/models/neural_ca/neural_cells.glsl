// What all shaders of a neural rollout share. Channels come in quads, and a cell's number counts through the batch.
const int QUADS = CHANNELS / 4;
const int INPUT_QUADS = FILTERS * QUADS;
const int HIDDEN_QUADS = HIDDEN / 4;
const int GRID_CELLS = HEIGHT * WIDTH;
const int CELLS = BATCH * GRID_CELLS;

// A cell's marks at a step.
const int ALIVE = 1;
const int COMPUTED = 2;
const int SURVIVED = 4;  // The step before.

int slotOf(int step) { return KEEPS_TAPE != 0 ? step : step % 2; }

// -1 beyond a zero boundary. The place may be up to three cells outside.
int cellAt(int grid, int y, int x) {
  if (WRAPS != 0) return grid * GRID_CELLS + (y + 3 * HEIGHT) % HEIGHT * WIDTH + (x + 3 * WIDTH) % WIDTH;
  return y < 0 || y >= HEIGHT || x < 0 || x >= WIDTH ? -1 : grid * GRID_CELLS + y * WIDTH + x;
}

int neighbourOf(int cell, int which) {
  const uint at = uint(cell);
  return cellAt(int(at / GRID_CELLS), int(at % GRID_CELLS / WIDTH) + which / 3 - 1, int(at % WIDTH) + which % 3 - 1);
}

float sobelAcross(int which) { return float(which % 3 - 1) * (which / 3 == 1 ? 0.25 : 0.125); }
float sobelDown(int which) { return float(which / 3 - 1) * (which % 3 == 1 ? 0.25 : 0.125); }

bool didUpdate(int marksBefore, int marksAfter) { return (marksBefore & COMPUTED) != 0 && (marksAfter & SURVIVED) != 0; }
