// [outer, LENGTH, INNER] to [outer, COUNT, INNER].
void run(uint group, uint thread) {
  uint at = group * THREADS + thread;
  if (at >= SIZE) return;
  int index = indices[at / INNER % COUNT];
  if (index < 0) index += LENGTH;
  if (index < 0 || index >= LENGTH) fault[0] = 1;
  else result[at] = source[(at / INNER / COUNT * LENGTH + index) * INNER + at % INNER];
}
