extern const char *const kiln_classes[KILN_CLASSES];

// A picture is [KILN_HEIGHT][KILN_WIDTH][KILN_CHANNELS], from 0 for black to 255. This returns its class's place in
// kiln_classes: the first with the largest count. Unless `counts` is null, it gets those of all classes.
// Each function has a static workspace, so make one call at a time.
int kiln_classify(const uint8_t *pixels, int32_t *counts);

#ifndef KILN_PREDICT_ONLY
// For speed on a larger machine: one bit of KILN_BATCH pictures. Picture p is bit p % 64 of word p / 64.
#define KILN_WORDS 4
#define KILN_BATCH (64 * KILN_WORDS)
typedef struct {
  uint64_t words[KILN_WORDS];
} kiln_block;

// Turns up to KILN_BATCH pictures, one after the other, into the circuit's inputs.
void kiln_pack(const uint8_t *pixels, int pictures, kiln_block inputs[KILN_INPUTS]);
void kiln_classify_packed(const kiln_block inputs[KILN_INPUTS], int32_t classes[KILN_BATCH]);
#endif
