// Float atomics would make sums depend on timing. Instead the (index, position) pairs are sorted, and each element
// of the result adds up its own stretch of them in order. Each stage is one dispatch.

#if STAGE == 0  // List the pairs, padded to a power of two.

void run(uint group, uint thread) {
  uint at = group * THREADS + thread;
  if (at >= PADDED) return;
  int index = LENGTH;
  if (at < COUNT) {
    index = indices[at] < 0 ? indices[at] + LENGTH : indices[at];
    if (index < 0 || index >= LENGTH) fault[0] = 1;
  }
  pairs[at] = uvec2(index, at);
}

#elif STAGE == 1  // One round of a bitonic sort. arguments: the size of the runs being merged, and the distance.

void run(uint group, uint thread) {
  uint at = group * THREADS + thread, distance = uint(arguments.y);
  if (at >= PADDED / 2) return;
  uint low = 2 * at - (at & (distance - 1));
  uvec2 a = pairs[low], b = pairs[low + distance];
  bool inOrder = a.x < b.x || (a.x == b.x && a.y < b.y);
  if (inOrder != ((low & uint(arguments.x)) == 0)) {
    pairs[low] = b;
    pairs[low + distance] = a;
  }
}

#else

VALUE update(uint outer, uint sorted, uint column) { return updates[(outer * COUNT + pairs[sorted].y) * INNER + column]; }

#if STAGE == 2  // Total each whole chunk of the sorted updates, so that no thread has a long stretch to itself.

void run(uint group, uint thread) {
  uint at = group * THREADS + thread;
  if (at >= OUTER * CHUNKS * INNER) return;
  VALUE sum = VALUE(0);
  for (uint i = 0; i < CHUNK; ++i) sum += update(at / INNER / CHUNKS, at / INNER % CHUNKS * CHUNK + i, at % INNER);
  chunkSums[at] = sum;
}

#else

uint firstAtLeast(uint index) {
  uint low = 0, high = COUNT;
  while (low < high) {
    uint middle = (low + high) / 2;
    if (pairs[middle].x < index) low = middle + 1;
    else high = middle;
  }
  return low;
}

void run(uint group, uint thread) {
  uint at = group * THREADS + thread;
  if (at >= OUTER * LENGTH * INNER) return;
  uint outer = at / INNER / LENGTH, index = at / INNER % LENGTH, column = at % INNER;
  VALUE sum = VALUE(0);
  for (uint sorted = firstAtLeast(index), end = firstAtLeast(index + 1); sorted < end;) {
    bool whole = sorted % CHUNK == 0 && sorted + CHUNK <= end;
    sum += whole ? chunkSums[(outer * CHUNKS + sorted / CHUNK) * INNER + column] : update(outer, sorted, column);
    sorted += whole ? CHUNK : 1;
  }
  result[at] = sum;
}

#endif
#endif
