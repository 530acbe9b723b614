// A workgroup adds up the sums of GROUP_GATES gates. Its threads are those gates, once for each share of the places.

shared vec4 partial[2 * THREADS];

int signalOf(int wire, int gate) { return wire < INPUTS ? wire : wire + (gate / LANES - 1) * LANES; }

void run(uint group, uint thread) {
  const int shares = THREADS / GROUP_GATES;
  const int share = int(thread) / GROUP_GATES;
  const int gate = min(int(group) * GROUP_GATES + int(thread) % GROUP_GATES, GATES - 1);
  const ivec3 reads =
      ivec3(signalOf(wires[gate], gate), signalOf(wires[GATES + gate], gate), signalOf(candidates[gate], gate));
  vec4 first = vec4(0.0);
  vec4 second = vec4(0.0);
  for (int place = share; place < PLACES; place += shares) {
    const float delta = deltas[place * GATES + gate];
    const float a = values[place * SIGNALS + reads.x];
    const float b = values[place * SIGNALS + reads.y];
    const float s = values[place * SIGNALS + reads.z];
    first += delta * vec4(1.0, a, b, a * b);
    second += vec4(delta * s, delta * a * s, abs(delta * (1.0 + a) * (1.0 + b)), 0.0);
  }
  partial[2 * thread] = first;
  partial[2 * thread + 1] = second;
  barrier();
  const int at = int(group) * 2 * GROUP_GATES + int(thread);
  if (thread >= 2 * GROUP_GATES || at >= 2 * GATES) return;
  vec4 total = vec4(0.0);
  for (int other = 0; other < shares; ++other) total += partial[2 * other * GROUP_GATES + int(thread)];
  sums[at] = total;
}
