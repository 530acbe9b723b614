// The fixed parts of one step of the automaton, each way. A workgroup takes LANES cells, as one value of the type
// Cells, and its threads are gates. rollout_shader.cpp writes the layers.
// arguments: the step, the first block of cells, and whether the partial sums are still to be started.

#if LANES == 1
#define Cells float
#define LANE(value, lane) value
float total(Cells x) { return x; }
#elif LANES == 2
#define Cells vec2
#define LANE(value, lane) value[lane]
float total(Cells x) { return x.x + x.y; }
#else
#define Cells vec4
#define LANE(value, lane) value[lane]
float total(Cells x) { return (x.x + x.y) + (x.z + x.w); }
#endif

// A circuit too wide for shared memory works in a stretch of a buffer instead.
#if IN_SHARED_MEMORY
shared Cells memory[SLOTS];
#define SLOT(at) memory[at]
#define SYNC barrier()
#else
#define SLOT(at) workspace[group * SLOTS + (at)]
#define SYNC memoryBarrierBuffer(); barrier()
#endif

#define STEP uint(arguments.x)
#define FIRST_CELL ((uint(arguments.y) + group) * LANES)

// Each thread takes ITEMS of `count` things. Past the end it repeats the last, and must not store.
#define EACH(items, count) \
  [[unroll]] for (uint r = 0, i = thread, at = min(i, count - 1); r < items; ++r, i += THREADS, at = min(i, count - 1))

Cells gate(vec4 c, Cells a, Cells b) { return (c.w * b + c.y) * a + (c.z * b + c.x); }

vec4 coefficientGradient(Cells g, Cells a, Cells b) {
#if MAGNITUDES
  g = abs(g), a = abs(a), b = abs(b);
#endif
  return vec4(total(g), total(g * a), total(g * b), total(g * a * b));
}

bool fires(uint cell) {
#if ASYNCHRONOUS
  return fire[STEP * CELLS + cell] != 0.0;
#else
  return true;
#endif
}

void readNeighbourhoods(uint group, uint thread) {
  EACH((9 * CHANNELS * LANES + THREADS - 1) / THREADS, 9 * CHANNELS * LANES) {
    uint row = at / LANES, channel = row / 9;
    int source = neighbourOf(min(FIRST_CELL + at % LANES, CELLS - 1), row % 9);
    uint from = channel * CELLS + uint(max(source, 0));
#if BACKWARD
    float value = states[STEP * GRID_SIZE + from];
#else
    float value = STEP == 0 ? start[from] : states[STEP * GRID_SIZE + from];
#endif
    if (i == at) LANE(SLOT(NEIGHBOURS + row), at % LANES) = source < 0 ? 0.0 : value;
    if (i == at && row % 9 == 4) LANE(SLOT(UPDATE_INPUTS + channel), at % LANES) = value;
  }
}

#if BACKWARD

// A cell that fires passes its gradient into the circuit; one that does not keeps it.
void readGradient(uint group, uint thread) {
  if (thread == 0) SLOT(ZERO) = Cells(0.0);
  for (uint i = thread; i < CHANNELS * LANES; i += THREADS) {
    uint cell = FIRST_CELL + i % LANES;
    float g = cell < CELLS ? collectGradient(STEP + 1, i / LANES, cell) : 0.0;
    bool fired = fires(min(cell, CELLS - 1));
    LANE(SLOT(OUTPUT_GRADIENT + i / LANES), i % LANES) = fired ? g : 0.0;
    LANE(SLOT(KEPT_GRADIENT + i / LANES), i % LANES) = fired ? 0.0 : g;
  }
}

void sendBack(uint group, uint row, Cells g) {
  if (row % 9 == 4) g += SLOT(UPDATE_INPUTS + row / 9) + SLOT(KEPT_GRADIENT + row / 9);
  [[unroll]] for (uint lane = 0; lane < LANES; ++lane) {
    if (FIRST_CELL + lane < CELLS) sentBack[sentAt(STEP, row, FIRST_CELL + lane)] = LANE(g, lane);
  }
}

vec4 sumSoFar(uint at) { return arguments.z != 0 ? vec4(0.0) : partials[at]; }

#else

void writeNextState(uint group, uint thread, uint outputs) {
  for (uint i = thread; i < CHANNELS * LANES; i += THREADS) {
    uint cell = FIRST_CELL + i % LANES, at = i / LANES * CELLS + cell;
    if (cell >= CELLS) continue;
    float old = LANE(SLOT(NEIGHBOURS + i / LANES * 9 + 4), i % LANES);
    if (STEP == 0) states[at] = old;
    states[(STEP + 1) * GRID_SIZE + at] = fires(cell) ? LANE(SLOT(outputs + i / LANES), i % LANES) : old;
  }
}

#endif
