// A team of TEAM threads holds one value of a tile, with four cases in each thread.

#define TEAMS (THREADS / TEAM)
#define GATES (LEAVES - 1)
#define ROOT (LEAVES + GATES - 1)

vec4 coefficients[GATES];
ivec3 places[LEAVES];  // Each leaf's column and row within the field, and its channel.
vec4 nodes[ROOT + 1];
int tree;
int member;

void loadTree() {
  [[unroll]] for (int gate = 0; gate < GATES; ++gate) coefficients[gate] = allCoefficients[gate * TREES + tree];
#if CANDIDATES == 1
  [[unroll]] for (int leaf = 0; leaf < LEAVES; ++leaf) {
    const int wire = wires[leaf * TREES + tree];
#if SLIDES
    places[leaf] = ivec3(wire / CHANNELS % FIELD - PADDING, wire / CHANNELS / FIELD - PADDING, wire % CHANNELS);
#else
    places[leaf] = ivec3(0, 0, wire);
#endif
  }
#endif
}

vec4 inputAt(int tile, int number) { return inputs[(tile * INPUTS + number) * TEAM + member]; }

vec4 leafAt(int tile, int leaf, ivec2 pixel) {
#if CANDIDATES > 1
  vec4 total = vec4(0.0);
  [[unroll]] for (int quad = 0; quad < CANDIDATES / 4; ++quad) {
    const int at = (leaf * TREES + tree) * (CANDIDATES / 4) + quad;
    const ivec4 sources = wires[at];
    const vec4 shares = weights[at];
    [[unroll]] for (int k = 0; k < 4; ++k) total += shares[k] * inputAt(tile, sources[k]);
  }
  return total;
#else
  const ivec2 own = pixel + places[leaf].xy;
  const bool isInside = PADDING == 0 || all(lessThan(uvec2(own), uvec2(WIDTH, HEIGHT)));
  return isInside ? inputAt(tile, (own.y * WIDTH + own.x) * CHANNELS + places[leaf].z) : vec4(0.0);
#endif
}

void runGates() {
  [[unroll]] for (int gate = 0; gate < GATES; ++gate) {
    const vec4 c = coefficients[gate];
    const vec4 a = nodes[2 * gate];
    nodes[LEAVES + gate] = (c.w * a + c.z) * nodes[2 * gate + 1] + (c.y * a + c.x);
  }
}

void runTree(int tile, ivec2 pixel) {
  [[unroll]] for (int leaf = 0; leaf < LEAVES; ++leaf) nodes[leaf] = leafAt(tile, leaf, pixel);
  runGates();
}

ivec2 pixelOf(int place, int corner) { return 2 * ivec2(place % COLUMNS, place / COLUMNS) + ivec2(corner % 2, corner / 2); }
