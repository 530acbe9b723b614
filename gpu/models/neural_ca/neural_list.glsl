// A workgroup lists the cells that one step updated, in order, so that sums over them always come out the same.
shared int found[THREADS];

bool updated(int step, int cell) { return didUpdate(marks[step * CELLS + cell], marks[(step + 1) * CELLS + cell]); }

void run(uint group, uint thread) {
  const int step = int(group);
  const int share = (CELLS + THREADS - 1) / THREADS;
  const int first = int(thread) * share;
  const int end = step < steps[0] ? min(first + share, CELLS) : first;
  int count = 0;
  for (int cell = first; cell < end; ++cell) count += int(updated(step, cell));
  found[thread] = count;
  barrier();
  int place = 0;
  for (int other = 0; other < int(thread); ++other) place += found[other];
  if (thread == THREADS - 1) counts[step] = place + count;
  for (int cell = first; cell < end && count > 0; ++cell) {
    if (updated(step, cell)) lists[step * CELLS + place++] = cell;
  }
}
