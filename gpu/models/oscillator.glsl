// Oscillators, parallel over lanes and over chunks of time. A state is (velocity, position).
// PASS 0 finds where each chunk would end if it began at rest, 1 turns those ends into each chunk's true start, and 2
// runs the chunks from their starts. A single chunk needs only the last.

uint rowOf(uint step) { return (BACKWARD != 0 ? STEPS - 1u - step : step) * LANES; }

vec2 advanced(vec2 state, vec2 spring, float push) {
  float velocity = spring.x * state.x + (push - spring.y * state.y);
  return vec2(velocity, state.y + velocity);
}

void run(uint group, uint thread) {
  uint index = group * THREADS + thread;
  if (index >= (PASS == 1 ? 1u : CHUNKS) * LANES) return;
  uint lane = index % LANES;
  vec2 spring = vec2(retention[lane], stiffness[lane]);
  vec2 state = vec2(0.0);
#if PASS == 1
  mat2 across = mat2(1.0);
  for (uint i = 0u; i < CHUNK; ++i) across = mat2(advanced(across[0], spring, 0.0), advanced(across[1], spring, 0.0));
  for (uint chunk = 0u; chunk < CHUNKS; ++chunk) {
    starts[chunk * LANES + lane] = state;
    state = across * state + ends[chunk * LANES + lane];
  }
#else
#if PASS == 2 && CHUNKS > 1
  state = starts[index];
#endif
  uint first = index / LANES * CHUNK;
  for (uint i = 0u; i < CHUNK; ++i) {
    if (first + i >= STEPS) continue;
    state = advanced(state, spring, force[rowOf(first + i) + lane]);
#if PASS == 2
    positions[rowOf(first + i) + lane] = state.y;
#endif
  }
#if PASS == 0
  ends[index] = state;
#endif
#endif
}
