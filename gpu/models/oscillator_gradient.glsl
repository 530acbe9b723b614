// One chunk of time's share of the gradients at one lane's retention and stiffness.

void run(uint group, uint thread) {
  uint index = group * THREADS + thread;
  if (index >= CHUNKS * LANES) return;
  uint lane = index % LANES;
  uint chunk = index / LANES;
  uint first = max(chunk * CHUNK, 1u);
  float before = first > 1u ? positions[(first - 2u) * LANES + lane] : 0.0;
  vec2 sums = vec2(0.0);
  for (uint step = first; step < min((chunk + 1u) * CHUNK, STEPS); ++step) {
    float y = positions[(step - 1u) * LANES + lane];
    sums += atForce[step * LANES + lane] * vec2(y - before, -y);
    before = y;
  }
  partials[2u * chunk * LANES + lane] = sums.x;
  partials[(2u * chunk + 1u) * LANES + lane] = sums.y;
}
