void run(uint group, uint thread) {
  const int at = int(group) * THREADS + int(thread);
  if (at < arguments.x) words[at] = 0;
}
