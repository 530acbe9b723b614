// A team takes one input of one tile, and adds up the gradients at the leaves that read it.

vec4 gradientThrough(int reader, int tile, ivec2 pixel, int member) {
#if SLIDES
  const int within = wires[reader] / CHANNELS;
  const ivec2 origin = pixel + PADDING - ivec2(within % FIELD, within / FIELD);
  if (any(greaterThanEqual(uvec2(origin), 2 * uvec2(COLUMNS, PLACES / COLUMNS)))) return vec4(0.0);
  const int unit = tile * PLACES + (origin.y >> 1) * COLUMNS + (origin.x >> 1);
  const uvec4 corners = uvec4(winners[(unit * TREES + reader % TREES) * TEAM + member]) >> uvec4(0, 8, 16, 24) & 3u;
  const bvec4 won = equal(corners, uvec4(2 * (origin.y & 1) + (origin.x & 1)));
  return mix(vec4(0.0), deltas[(unit * LEAVES * TREES + reader) * TEAM + member], won);
#elif CANDIDATES > 1
  return weights[reader] * deltas[(tile * LEAVES * TREES + reader / CANDIDATES) * TEAM + member];
#elif LEAVES == 2
  // A plain gate's slope is cheaper to find again than to store, and so this need not wait for tree_backward.glsl.
  const int gate = reader % TREES;
  const int sum = GROUPS == 0 ? gate : gate / (TREES / max(GROUPS, 1));
  const int outputs = GROUPS == 0 ? TREES : GROUPS;
  if (sum >= outputs) return vec4(0.0);
  const vec4 c = allCoefficients[gate];
  const vec4 other = inputs[(tile * INPUTS + wires[(reader + TREES) % (2 * TREES)]) * TEAM + member];
  return cotangent[(tile * outputs + sum) * TEAM + member] * ((reader < TREES ? c.y : c.z) + c.w * other);
#else
  return deltas[(tile * LEAVES * TREES + reader) * TEAM + member];
#endif
}

void run(uint group, uint thread) {
  const int at = int((group * THREADS + thread) / TEAM);
  if (at >= (END_TILE - FIRST_TILE) * INPUTS) return;
  const int member = int(thread % TEAM);
  const int tile = at / INPUTS;
  const int channel = at % CHANNELS;
  const ivec2 pixel = ivec2(at / CHANNELS % WIDTH, at % INPUTS / CHANNELS / WIDTH);
  const int end = readers[channel + 1];
  vec4 total = vec4(0.0);
  int next = readers[channel];
  // Four at a time keeps more loads under way.
  for (; next + 4 <= end; next += 4) {
    [[unroll]] for (int k = 0; k < 4; ++k) total += gradientThrough(readers[next + k], tile, pixel, member);
  }
  for (; next < end; ++next) total += gradientThrough(readers[next], tile, pixel, member);
  gradients[(FIRST_TILE * INPUTS + at) * TEAM + member] = total;
}
