// A workgroup finishes the step before for a tile of cells, and lists those that this step must compute.
// That needs the alphas of a rim of three cells: to tell who survived, who is alive, and who is next to the living.
const int TILE_WIDTH = 16;
const int TILE_HEIGHT = THREADS / TILE_WIDTH;
const int RIM = 3;
const int SPAN = TILE_WIDTH + 2 * RIM;
const int AREA = SPAN * (TILE_HEIGHT + 2 * RIM);
const int INSIDE = 8;

shared int before[AREA];
shared int proposed[AREA];  // Mature, if it survives.
shared int mature[AREA];
shared int survived[AREA];
shared int alive[AREA];
shared int listedHere;
shared int firstPlace;

#define ROW(mask, at) (mask[(at) - 1] | mask[at] | mask[(at) + 1])
#define ANY_AROUND(mask, at) (ROW(mask, (at) - SPAN) | ROW(mask, at) | ROW(mask, (at) + SPAN))

bool isWithin(int at, int margin) {
  return at % SPAN >= margin && at % SPAN < SPAN - margin && at >= margin * SPAN && at < AREA - margin * SPAN;
}

int marksBefore(int step, int cell) { return step == 0 ? 0 : marks[slotOf(step - 1) * CELLS + cell]; }

vec4 proposal(int step, int cell, int quad, int itsMarks) {
  if (step == 0) return start[cell * QUADS + quad];
  const vec4 old = tape[(slotOf(step - 1) * CELLS + cell) * QUADS + quad];
  const vec4 update = updates[cell * QUADS + quad];
  return (itsMarks & COMPUTED) != 0 ? old + update : old;
}

void run(uint group, uint thread) {
  const int step = arguments.x;
  const int last = steps[0];
  if (step > last) return;
  const int across = (WIDTH + TILE_WIDTH - 1) / TILE_WIDTH;
  const int down = (HEIGHT + TILE_HEIGHT - 1) / TILE_HEIGHT;
  const int grid = int(group) / (across * down);
  const int top = int(group) / across % down * TILE_HEIGHT;
  const int left = int(group) % across * TILE_WIDTH;
  const int y = top + int(thread) / TILE_WIDTH;
  const int x = left + int(thread) % TILE_WIDTH;
  const bool isCell = y < HEIGHT && x < WIDTH;
  const int own = grid * GRID_CELLS + y * WIDTH + x;
  const bool fires = isCell && step < last && fire[step * CELLS + own] != 0.0;

  // The tile's states are asked for first, to arrive while the masks are worked out.
  int copied[QUADS];
  vec4 values[QUADS];
  for (int i = 0; i < QUADS; ++i) {
    const int item = i * THREADS + int(thread);
    const int row = top + item / QUADS / TILE_WIDTH;
    const int column = left + item / QUADS % TILE_WIDTH;
    copied[i] = row < HEIGHT && column < WIDTH ? grid * GRID_CELLS + row * WIDTH + column : -1;
    values[i] = proposal(step, max(copied[i], 0), item % QUADS, marksBefore(step, max(copied[i], 0)));
  }

  if (thread == 0) listedHere = 0;
  for (int i = 0; i < (AREA + THREADS - 1) / THREADS; ++i) {
    const int at = min(i * THREADS + int(thread), AREA - 1);
    const int cell = cellAt(grid, top + at / SPAN - RIM, left + at % SPAN - RIM);
    const int found = marksBefore(step, max(cell, 0));
    const bool isMature = proposal(step, max(cell, 0), 0, found).w > 0.1;
    if (i * THREADS + int(thread) >= AREA) continue;
    before[at] = cell < 0 ? 0 : INSIDE | found;
    proposed[at] = int(cell >= 0 && isMature);
  }
  barrier();
  for (int at = int(thread); at < AREA; at += THREADS) {
    if (!isWithin(at, 1)) continue;
    survived[at] = CELLS_DIE == 0 || step == 0 ? 1 : before[at] & ALIVE & ANY_AROUND(proposed, at);
    mature[at] = proposed[at] & survived[at];
  }
  barrier();
  for (int at = int(thread); at < AREA; at += THREADS) {
    if (isWithin(at, 2)) alive[at] = (before[at] & INSIDE) != 0 ? ANY_AROUND(mature, at) : 0;
  }
  barrier();
  const int at = (y - top + RIM) * SPAN + x - left + RIM;
  const bool computes = fires && (CELLS_DIE == 0 || ANY_AROUND(alive, at) != 0);
  const int place = computes ? atomicAdd(listedHere, 1) : 0;
  if (isCell) marks[slotOf(step) * CELLS + own] = alive[at] * ALIVE | int(computes) * COMPUTED | survived[at] * SURVIVED;
  barrier();
  // The order of the list changes no result.
  if (thread == 0 && listedHere > 0) firstPlace = atomicAdd(counts[step], listedHere);

  for (int i = 0; i < QUADS; ++i) {
    const int item = i * THREADS + int(thread);
    const int cell = copied[i];
    if (cell < 0) continue;
    const int there = (item / QUADS / TILE_WIDTH + RIM) * SPAN + item / QUADS % TILE_WIDTH + RIM;
    const vec4 value = survived[there] != 0 ? values[i] : vec4(0.0);
    if (step == last)
      end[cell * QUADS + item % QUADS] = value;
    else
      tape[(slotOf(step) * CELLS + cell) * QUADS + item % QUADS] = value;
  }
  barrier();
  if (computes) list[firstPlace + place] = own;
}
