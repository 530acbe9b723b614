// A signal is twice a node's number, plus 1 if it is inverted. Node 0 is false, the inputs follow, and then the gates.
// kiln_netlist has two signals for each gate, which is an XOR if the first is the larger and otherwise an AND. The
// signals that each class counts come last.
#define KILN_FIRST_GATE (1 + KILN_INPUTS)

// Each value of a picture gives KILN_BITS inputs, and each of those is true over a range of brightness.
static int kiln_input(const uint8_t *pixels, int32_t input) {
  const int value = pixels[input / KILN_BITS];
  return value >= kiln_ranges[2 * (input % KILN_BITS)] && value <= kiln_ranges[2 * (input % KILN_BITS) + 1];
}

static uint32_t kiln_bit(uint32_t signal) { return (kiln_nodes[signal / 64] >> signal / 2 % 32 ^ signal) & 1; }

static void kiln_set(int32_t node, uint32_t bit) { kiln_nodes[node / 32] |= bit << node % 32; }

int kiln_classify(const uint8_t *pixels, int32_t *counts) {
  for (int32_t word = 0; word <= KILN_NODES / 32; ++word) kiln_nodes[word] = 0;
  for (int32_t input = 0; input < KILN_INPUTS; ++input) kiln_set(1 + input, (uint32_t)kiln_input(pixels, input));
  const kiln_signal *next = kiln_netlist;
  for (int32_t node = KILN_FIRST_GATE; node < KILN_NODES; ++node, next += 2) {
    const uint32_t a = kiln_bit(next[0]);
    const uint32_t b = kiln_bit(next[1]);
    kiln_set(node, next[0] > next[1] ? a ^ b : a & b);
  }
  int best = 0;
  int32_t most = -1;
  for (int group = 0; group < KILN_CLASSES; ++group) {
    int32_t count = 0;
    for (int32_t i = 0; i < KILN_GROUP_SIZE; ++i) count += (int32_t)kiln_bit(*next++);
    if (counts) counts[group] = count;
    if (count <= most) continue;
    most = count;
    best = group;
  }
  return best;
}

#ifndef KILN_PREDICT_ONLY
#define KILN_EACH_WORD for (int w = 0; w < KILN_WORDS; ++w)

static const kiln_block kiln_zeros = {{0}};
static kiln_block kiln_blocks[KILN_NODES];

void kiln_pack(const uint8_t *pixels, int pictures, kiln_block inputs[KILN_INPUTS]) {
  for (int32_t input = 0; input < KILN_INPUTS; ++input) inputs[input] = kiln_zeros;
  for (int p = 0; p < pictures && p < KILN_BATCH; ++p, pixels += KILN_INPUTS / KILN_BITS) {
    for (int32_t input = 0; input < KILN_INPUTS; ++input)
      inputs[input].words[p / 64] |= (uint64_t)kiln_input(pixels, input) << p % 64;
  }
}

static inline kiln_block kiln_read(uint32_t signal) {
  kiln_block block;
  KILN_EACH_WORD block.words[w] = kiln_blocks[signal / 2].words[w] ^ (0 - (uint64_t)(signal % 2));
  return block;
}

// A full adder: it adds two bits to a sum, and returns the carry.
static inline kiln_block kiln_add(kiln_block *sum, kiln_block a, kiln_block b) {
  kiln_block carry;
  KILN_EACH_WORD {
    const uint64_t one = a.words[w] ^ b.words[w];
    carry.words[w] = (a.words[w] & b.words[w]) | (one & sum->words[w]);
    sum->words[w] ^= one;
  }
  return carry;
}

// The bits of one class's count, lowest first. A bit waits at its level until another of the same worth comes.
static void kiln_count(const kiln_signal *outputs, kiln_block count[KILN_COUNT_BITS]) {
  kiln_block waiting[KILN_COUNT_BITS];
  for (int level = 0; level < KILN_COUNT_BITS; ++level) count[level] = waiting[level] = kiln_zeros;
  for (int32_t i = 0; i < KILN_GROUP_SIZE; ++i) {
    kiln_block carry = kiln_read(outputs[i]);
    int level = 0;
    for (; i >> level & 1; ++level) carry = kiln_add(count + level, waiting[level], carry);
    waiting[level] = carry;
  }
  kiln_block carry = kiln_zeros;
  for (int level = 0; level < KILN_COUNT_BITS; ++level)
    carry = kiln_add(count + level, KILN_GROUP_SIZE >> level & 1 ? waiting[level] : kiln_zeros, carry);
}

// Returns where a count is larger than the most so far, which it then becomes.
static kiln_block kiln_keep_larger(const kiln_block *count, kiln_block *most) {
  kiln_block wins = kiln_zeros;
  for (int level = 0; level < KILN_COUNT_BITS; ++level) {
    KILN_EACH_WORD {
      const uint64_t differs = count[level].words[w] ^ most[level].words[w];
      wins.words[w] = (differs & count[level].words[w]) | (~differs & wins.words[w]);
    }
  }
  for (int level = 0; level < KILN_COUNT_BITS; ++level)
    KILN_EACH_WORD most[level].words[w] ^= wins.words[w] & (count[level].words[w] ^ most[level].words[w]);
  return wins;
}

void kiln_classify_packed(const kiln_block inputs[KILN_INPUTS], int32_t classes[KILN_BATCH]) {
  for (int32_t input = 0; input < KILN_INPUTS; ++input) kiln_blocks[1 + input] = inputs[input];
  const kiln_signal *next = kiln_netlist;
  for (int32_t node = KILN_FIRST_GATE; node < KILN_NODES; ++node, next += 2) {
    const kiln_block a = kiln_read(next[0]);
    const kiln_block b = kiln_read(next[1]);
    // Without a branch, which could not be predicted: a ^ b is (a & b) ^ (a | b).
    const uint64_t is_xor = 0 - (uint64_t)(next[0] > next[1]);
    KILN_EACH_WORD kiln_blocks[node].words[w] = (a.words[w] & b.words[w]) ^ (is_xor & (a.words[w] | b.words[w]));
  }
  kiln_block most[KILN_COUNT_BITS];
  for (int level = 0; level < KILN_COUNT_BITS; ++level) most[level] = kiln_zeros;
  for (int p = 0; p < KILN_BATCH; ++p) classes[p] = 0;
  for (int32_t group = 0; group < KILN_CLASSES; ++group, next += KILN_GROUP_SIZE) {
    kiln_block count[KILN_COUNT_BITS];
    kiln_count(next, count);
    const kiln_block wins = kiln_keep_larger(count, most);
    for (int p = 0; p < KILN_BATCH; ++p) {
      const int32_t is_won = -(int32_t)(wins.words[p / 64] >> p % 64 & 1);
      classes[p] ^= is_won & (classes[p] ^ group);
    }
  }
}
#endif
