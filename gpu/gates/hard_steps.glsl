// One step of a hard automaton. A thread takes 32 cells of every channel; hard_steps.cpp writes its `advance`.
// arguments: the step.

uint wordOf(uint channel, int at) { return at >= 0 && at < WORDS ? source[channel * WORDS + uint(at)] : 0u; }

// The bits that lie `words` words and `bits` bits further on, for the cells of a mask.
uint shifted(uint channel, uint word, int words, uint bits, uint mask) {
  if (mask == 0u) return 0u;
  uint low = wordOf(channel, int(word) + words);
  return mask & (bits == 0u ? low : low >> bits | wordOf(channel, int(word) + words + 1) << (32u - bits));
}

void put(uint channel, uint word, uint next) {
#if ASYNCHRONOUS
  uint fired = fire[uint(arguments.x) * WORDS + word];
  next = (next & fired) | (source[channel * WORDS + word] & ~fired);
#endif
  result[channel * WORDS + word] = word < WHOLE_WORDS ? next : word == WHOLE_WORDS ? next & ((1u << SPARE_BITS) - 1u) : 0u;
}

void advance(uint word);

void run(uint group, uint thread) {
  if (group * THREADS + thread < WORDS) advance(group * THREADS + thread);
}
