// Adds up SLABS arrays of COUNT vectors. WAYS threads work on each sum.

shared vec4 parts[THREADS];

void run(uint group, uint thread) {
  const uint span = THREADS / WAYS;
  const uint at = group * span + thread % span;
  vec4 total = vec4(0.0);
  for (uint slab = thread / span; slab < SLABS && at < COUNT; slab += WAYS) total += slabs[slab * COUNT + at];
  parts[thread] = total;
  barrier();
  if (thread >= span || at >= COUNT) return;
  for (uint way = 1; way < WAYS; ++way) total += parts[way * span + thread];
  sums[at] = total;
}
