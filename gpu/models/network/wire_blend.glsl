// A thread takes one leaf, from the logits of its candidates to their weights or, with BACKWARD, back.

void run(uint group, uint thread) {
  const uint leaf = group * THREADS + thread;
  if (leaf >= LEAVES) return;
  vec4 weights[QUADS];
  [[unroll]] for (uint quad = 0; quad < QUADS; ++quad) weights[quad] = logits[leaf * QUADS + quad];
  float largest = weights[0].x;
  uint choice = 0;
  [[unroll]] for (uint k = 1; k < 4 * QUADS; ++k) {
    choice = weights[k / 4][k % 4] > largest ? k : choice;
    largest = max(largest, weights[k / 4][k % 4]);
  }
  float total = 0.0;
  [[unroll]] for (uint quad = 0; quad < QUADS; ++quad) {
    weights[quad] = exp(weights[quad] - largest);
    total += dot(weights[quad], vec4(1.0));
  }
  [[unroll]] for (uint quad = 0; quad < QUADS; ++quad) weights[quad] /= total;
#if BACKWARD
  float mean = 0.0;
  [[unroll]] for (uint quad = 0; quad < QUADS; ++quad) mean += dot(weights[quad], given[leaf * QUADS + quad]);
  [[unroll]] for (uint quad = 0; quad < QUADS; ++quad)
    result[leaf * QUADS + quad] = weights[quad] * (given[leaf * QUADS + quad] - mean);
#else
  [[unroll]] for (uint quad = 0; quad < QUADS; ++quad) {
    const vec4 hard = vec4(equal(4 * quad + uvec4(0, 1, 2, 3), uvec4(choice)));
    result[leaf * QUADS + quad] = mix(weights[quad], hard, given[0]);
  }
#endif
}
