// A thread takes one pixel of one case, with all its channels.

float byteAt(int offset) { return float(bitfieldExtract(table[offset >> 2], 8 * (offset & 3), 8)); }

#if WARPS
float meshAt(int first, ivec2 cell, vec2 share) {
  const int corner = first + (cell.y * MESH + cell.x) * TILE;
  const float upper = mix(mesh[corner], mesh[corner + TILE], share.x);
  const float lower = mix(mesh[corner + MESH * TILE], mesh[corner + (MESH + 1) * TILE], share.x);
  return mix(upper, lower, share.y);
}
#endif

void run(uint group, uint thread) {
  const int at = int(group * THREADS + thread);
  if (at >= TILES * HEIGHT * WIDTH * TILE) return;
  const int lane = at % TILE;
  const int pixel = at / TILE % (HEIGHT * WIDTH);
  const int tile = at / TILE / (HEIGHT * WIDTH);
  const int picture = numbers[tile * TILE + lane] * HEIGHT * WIDTH * CHANNELS;
  const int result = at / TILE * CHANNELS * TILE + lane;
#if WARPS
  const ivec2 last = ivec2(WIDTH - 1, HEIGHT - 1);
  const ivec2 own = ivec2(pixel % WIDTH, pixel / WIDTH);
  const vec2 onMesh = vec2(own * (MESH - 1)) / vec2(max(last, 1));
  const ivec2 cell = min(ivec2(onMesh), MESH - 2);
  const int downs = tile * 2 * MESH * MESH * TILE + lane;
  const int rights = downs + MESH * MESH * TILE;
  const vec2 moved = vec2(meshAt(rights, cell, onMesh - cell), meshAt(downs, cell, onMesh - cell));
  const vec2 place = clamp(own + moved, vec2(0.0), vec2(last));
  const ivec2 first = min(ivec2(place), max(last - 1, 0));
  const vec2 share = place - first;
  const ivec2 toNext = min(last, 1) * ivec2(CHANNELS, WIDTH * CHANNELS);
  for (int channel = 0; channel < CHANNELS; ++channel) {
    const int corner = picture + (first.y * WIDTH + first.x) * CHANNELS + channel;
    const float upper = mix(byteAt(corner), byteAt(corner + toNext.x), share.x);
    const float lower = mix(byteAt(corner + toNext.y), byteAt(corner + toNext.y + toNext.x), share.x);
    values[result + channel * TILE] = mix(upper, lower, share.y);
  }
#else
  for (int channel = 0; channel < CHANNELS; ++channel)
    values[result + channel * TILE] = byteAt(picture + pixel * CHANNELS + channel);
#endif
}
