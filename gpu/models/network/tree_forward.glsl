#if GROUPS == 0
// A team takes one output of one tile.
void run(uint group, uint thread) {
  const int at = int(group * TEAMS + thread / TEAM);
  if (at >= TILES * PLACES * TREES) return;
  member = int(thread % TEAM);
  tree = at % TREES;
  const int place = at / TREES % PLACES;
  const int tile = at / TREES / PLACES;
  loadTree();
  runTree(tile, pixelOf(place, 0));
  vec4 largest = nodes[ROOT];
#if SLIDES
  [[unroll]] for (int corner = 1; corner < 4; ++corner) {
    runTree(tile, pixelOf(place, corner));
    largest = max(largest, nodes[ROOT]);
  }
#endif
  outputs[at * TEAM + member] = largest;
}
#else
// A workgroup adds up one of the SHARES of one group's trees, on one tile.
shared vec4 totals[THREADS];

void run(uint group, uint thread) {
  const int each = TREES / GROUPS;
  const int share = int(group) % SHARES;
  const int sum = int(group) / SHARES;
  member = int(thread % TEAM);
  vec4 total = vec4(0.0);
  for (int index = share * TEAMS + int(thread / TEAM); index < each; index += SHARES * TEAMS) {
    tree = sum % GROUPS * each + index;
    loadTree();
    runTree(sum / GROUPS, ivec2(0));
    total += nodes[ROOT];
  }
  totals[thread] = total;
  barrier();
  if (thread >= TEAM) return;
  for (int team = 1; team < TEAMS; ++team) total += totals[team * TEAM + member];
  outputs[(share * TILES * GROUPS + sum) * TEAM + member] = total;
}
#endif
