// Copies one part. arguments: its size, the width of its rows, where they start in the result's, and that width.
void run(uint group, uint thread) {
  uvec4 sizes = uvec4(arguments);
  uint at = group * THREADS + thread;
  if (at < sizes.x) result[at / sizes.y * sizes.w + sizes.z + at % sizes.y] = part[at];
}
