// A team takes one tree, and one of the SHARES of the tiles and places. It sums the gradients of the tree's
// coefficients and weights there and, with KEEPS, leaves the gradient at each leaf for tree_gather.glsl.

#define QUADS (CANDIDATES / 4)

shared vec4 parts[THREADS];
vec4 sums[GATES];
#if CANDIDATES > 1
vec4 weightSums[LEAVES * QUADS];
#endif

/// The sum over a team, in its first member.
vec4 teamSum(vec4 value, uint thread) {
  barrier();
  parts[thread] = value;
  barrier();
  if (member == 0) {
    [[unroll]] for (uint other = 1; other < TEAM; ++other) value += parts[thread + other];
  }
  return value;
}

/// Leaves the nodes of the corner that wins each case, and returns those corners, a byte each.
uint runWinners(int tile, int place) {
  runTree(tile, pixelOf(place, 0));
  uvec4 corners = uvec4(0);
#if SLIDES
  vec4 best[LEAVES];
  vec4 largest = nodes[ROOT];
  [[unroll]] for (int leaf = 0; leaf < LEAVES; ++leaf) best[leaf] = nodes[leaf];
  for (int corner = 1; corner < 4; ++corner) {
    runTree(tile, pixelOf(place, corner));
    const bvec4 wins = greaterThan(nodes[ROOT], largest);
    largest = mix(largest, nodes[ROOT], wins);
    corners = mix(corners, uvec4(corner), wins);
    [[unroll]] for (int leaf = 0; leaf < LEAVES; ++leaf) best[leaf] = mix(best[leaf], nodes[leaf], wins);
  }
  [[unroll]] for (int leaf = 0; leaf < LEAVES; ++leaf) nodes[leaf] = best[leaf];
  runGates();
#endif
  return corners.x | corners.y << 8 | corners.z << 16 | corners.w << 24;
}

vec4 cotangentAt(int tile, int place) {
#if GROUPS == 0
  return cotangent[((tile * PLACES + place) * TREES + tree) * TEAM + member];
#else
  const int sum = tree / (TREES / GROUPS);
  return sum < GROUPS ? cotangent[(tile * GROUPS + sum) * TEAM + member] : vec4(0.0);
#endif
}

// Each node's value gives way to its gradient.
void reverse(int tile, int place) {
  const uint corners = runWinners(tile, place);
  nodes[ROOT] = cotangentAt(tile, place);
  [[unroll]] for (int gate = GATES - 1; gate >= 0; --gate) {
    const vec4 c = coefficients[gate];
    const vec4 delta = nodes[LEAVES + gate];
    const vec4 a = nodes[2 * gate];
    const vec4 b = nodes[2 * gate + 1];
    sums[gate] += vec4(dot(delta, vec4(1.0)), dot(delta, a), dot(delta, b), dot(delta * a, b));
    nodes[2 * gate] = delta * (c.y + c.w * b);
    nodes[2 * gate + 1] = delta * (c.z + c.w * a);
  }
#if KEEPS
  const int unit = (tile - FIRST_TILE) * PLACES + place;
  [[unroll]] for (int leaf = 0; leaf < LEAVES; ++leaf)
    deltas[((unit * LEAVES + leaf) * TREES + tree) * TEAM + member] = nodes[leaf];
#if SLIDES
  winners[(unit * TREES + tree) * TEAM + member] = corners;
#endif
#endif
#if CANDIDATES > 1
  [[unroll]] for (int leaf = 0; leaf < LEAVES; ++leaf) {
    [[unroll]] for (int quad = 0; quad < QUADS; ++quad) {
      const ivec4 sources = wires[(leaf * TREES + tree) * QUADS + quad];
      [[unroll]] for (int k = 0; k < 4; ++k) weightSums[leaf * QUADS + quad][k] += dot(nodes[leaf], inputAt(tile, sources[k]));
    }
  }
#endif
}

void run(uint group, uint thread) {
  const int team = int(group * TEAMS + thread / TEAM);
  const int share = team / TREES;
  const bool isReal = share < SHARES;
  tree = team % TREES;
  member = int(thread % TEAM);
  loadTree();
  [[unroll]] for (int gate = 0; gate < GATES; ++gate) sums[gate] = vec4(0.0);
#if CANDIDATES > 1
  [[unroll]] for (int quad = 0; quad < LEAVES * QUADS; ++quad) weightSums[quad] = vec4(0.0);
#endif
  for (int unit = FIRST_TILE * PLACES + share; isReal && unit < END_TILE * PLACES; unit += SHARES)
    reverse(unit / PLACES, unit % PLACES);

  const int slab = FIRST_SLAB + share;
  [[unroll]] for (int gate = 0; gate < GATES; ++gate) {
    const vec4 total = teamSum(sums[gate], thread);
    if (isReal && member == 0) coefficientSlabs[(slab * GATES + gate) * TREES + tree] = total;
  }
#if CANDIDATES > 1
  [[unroll]] for (int quad = 0; quad < LEAVES * QUADS; ++quad) {
    const vec4 total = teamSum(weightSums[quad], thread);
    if (isReal && member == 0) weightSlabs[((slab * LEAVES + quad / QUADS) * TREES + tree) * QUADS + quad % QUADS] = total;
  }
#endif
}
