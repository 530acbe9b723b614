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
  for (uint first = 0u; first < CHUNKS; first += BURST) {
    vec2 added[BURST];
    [[unroll]] for (uint i = 0u; i < BURST; ++i) added[i] = ends[min(first + i, CHUNKS - 1u) * LANES + lane];
    [[unroll]] for (uint i = 0u; i < BURST; ++i) {
      starts[min(first + i, CHUNKS - 1u) * LANES + lane] = state;
      state = mix(state, across * state + added[i], bvec2(first + i + 1u < CHUNKS));
    }
  }
#else
#if PASS == 2 && CHUNKS > 1
  state = starts[index];
#endif
  // Past the end, the last step is repeated without effect. A branch would let the compiler delay the reads.
  for (uint done = 0u; done < CHUNK; done += BURST) {
    uint first = index / LANES * CHUNK + done;
    float pushes[BURST];
    [[unroll]] for (uint i = 0u; i < BURST; ++i) pushes[i] = force[rowOf(min(first + i, STEPS - 1u)) + lane];
    [[unroll]] for (uint i = 0u; i < BURST; ++i) {
      state = mix(state, advanced(state, spring, pushes[i]), bvec2(first + i < STEPS));
#if PASS == 2
      positions[rowOf(min(first + i, STEPS - 1u)) + lane] = state.y;
#endif
    }
  }
#if PASS == 0
  ends[index] = state;
#endif
#endif
}
