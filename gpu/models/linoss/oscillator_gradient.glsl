// One chunk of time's share of the gradients at one lane's retention and stiffness.

void run(uint group, uint thread) {
  uint index = group * THREADS + thread;
  if (index >= CHUNKS * LANES) return;
  uint lane = index % LANES;
  uint chunk = index / LANES;
  float before = chunk > 0u ? positions[(chunk * CHUNK - 2u) * LANES + lane] : 0.0;
  vec2 sums = vec2(0.0);
  for (uint done = 0u; done < CHUNK; done += BURST) {
    uint first = chunk * CHUNK + done;
    vec2 read[BURST];
    [[unroll]] for (uint i = 0u; i < BURST; ++i) {
      uint step = min(first + i, STEPS - 1u);
      read[i] = vec2(positions[(max(step, 1u) - 1u) * LANES + lane], atForce[step * LANES + lane]);
    }
    [[unroll]] for (uint i = 0u; i < BURST; ++i) {
      if (first + i == 0u || first + i >= STEPS) continue;
      sums += read[i].y * vec2(read[i].x - before, -read[i].x);
      before = read[i].x;
    }
  }
  partials[2u * chunk * LANES + lane] = sums.x;
  partials[(2u * chunk + 1u) * LANES + lane] = sums.y;
}
