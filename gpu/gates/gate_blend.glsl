// A thread takes one gate, from its logits to its coefficients or, with BACKWARD, back.

vec4 coefficientsOf(uint operation) {
  vec4 truth = vec4(uvec4(operation) >> uvec4(3, 2, 1, 0) & 1u);
  return vec4(truth.x, truth.z - truth.x, truth.y - truth.x, truth.w - truth.z - truth.y + truth.x);
}

void run(uint group, uint thread) {
  uint gate = group * THREADS + thread;
  if (gate >= GATES) return;
  vec4 weights[4];
  [[unroll]] for (uint quad = 0; quad < 4; ++quad) weights[quad] = logits[4 * gate + quad];
  float largest = weights[0].x;
  uint choice = 0;
  [[unroll]] for (uint k = 1; k < 16; ++k) {
    if (weights[k / 4][k % 4] > largest) largest = weights[k / 4][k % 4], choice = k;
  }
  [[unroll]] for (uint quad = 0; quad < 4; ++quad) weights[quad] = exp(weights[quad] - largest);
  vec4 mean = vec4(0.0);
  float total = 0.0;
  [[unroll]] for (uint k = 0; k < 16; ++k) {
    total += weights[k / 4][k % 4];
    mean += weights[k / 4][k % 4] * coefficientsOf(k);
  }
  mean /= total;
#if BACKWARD
  vec4 g = given[gate];
  [[unroll]] for (uint k = 0; k < 16; ++k) weights[k / 4][k % 4] *= dot(coefficientsOf(k) - mean, g) / total;
  [[unroll]] for (uint quad = 0; quad < 4; ++quad) result[4 * gate + quad] = weights[quad];
#else
  result[gate] = mean + given[0] * (coefficientsOf(choice) - mean);
#endif
}
