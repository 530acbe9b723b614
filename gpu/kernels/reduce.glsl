// One pass over [outer, LENGTH, INNER]. LANES threads share each of a workgroup's lines and reduce one span of it,
// which leaves [outer, SPANS, INNER]. A pass after the first reads the states of the one before.

#if GIVES_INDEX
struct State { VALUE value; int index; };
#else
struct State { VALUE value; };
#endif

#if IS_FLOAT
bool undefined(VALUE x) { return isNan(x); }
#else
bool undefined(VALUE x) { return false; }
#endif

bool beats(VALUE a, VALUE b) { return undefined(a) ? !undefined(b) : !undefined(b) && (LARGEST == 1 ? a > b : a < b); }

State merge(State a, State b) {
#if IS_SUM
  return State(a.value + b.value);
#elif GIVES_INDEX
  return beats(a.value, b.value) || (!beats(b.value, a.value) && a.index < b.index) ? a : b;
#else
  return beats(a.value, b.value) ? a : b;
#endif
}

State fetch(uint at, uint position) {
#if FIRST_PASS && GIVES_INDEX
  return State(evaluate(at).r0, int(position));
#elif FIRST_PASS
  return State(evaluate(at).r0);
#elif GIVES_INDEX
  return State(FROM_BITS(earlier[at].x), earlier[at].y);
#else
  return State(earlier[at]);
#endif
}

void put(uint at, State state) {
#if GIVES_INDEX && SPANS == 1
  result[at] = state.index;
#elif GIVES_INDEX
  result[at] = ivec2(TO_BITS(state.value), state.index);
#else
  result[at] = state.value;
#endif
}

#define LINES_PER_GROUP (THREADS / LANES)
// Neighbouring threads read neighbouring memory: along the line when it is contiguous, otherwise across lines.
#define LANE_STRIDE (INNER == 1 ? 1 : LINES_PER_GROUP)

shared State states[THREADS];

void run(uint group, uint thread) {
  uint span = group % SPANS;
  uint lane = thread / LANE_STRIDE % LANES;
  uint line = group / SPANS * LINES_PER_GROUP + (INNER == 1 ? thread / LANES : thread % LINES_PER_GROUP);
  uint base = min(line, LINES - 1) / INNER * LENGTH * INNER + min(line, LINES - 1) % INNER;
  uint first = span * (LANES * ITEMS) + lane;

  // Loads past the end repeat the last element. That changes no extreme, and sums count it as 0.
  State state;
  [[unroll]] for (uint item = 0; item < ITEMS; ++item) {
    uint position = min(first + item * LANES, LENGTH - 1);
    State next = fetch(base + position * INNER, position);
    if (IS_SUM == 1 && first + item * LANES >= LENGTH) next.value = VALUE(0);
    state = item == 0 ? next : merge(state, next);
  }
  [[unroll]] for (uint distance = LANES / 2; distance > 0; distance /= 2) {
    if (lane >= distance && lane < 2 * distance) states[thread] = state;
    barrier();
    if (lane < distance) state = merge(state, states[thread + distance * LANE_STRIDE]);
  }
  if (lane == 0 && line < LINES) put((line / INNER * SPANS + span) * INNER + line % INNER, state);
}
