#pragma once

/// C programs about an exported file. The first two read their input as digits.
namespace kiln::test {

inline constexpr const char* automatonHarness = R"(
#include <stdio.h>
#include <string.h>
#include "model.c"
static uint64_t state[KILN_CHANNELS][HEIGHT][KILN_WORDS(WIDTH)], next[KILN_CHANNELS][HEIGHT][KILN_WORDS(WIDTH)];
#define EACH for (int c = 0; c < KILN_CHANNELS; ++c) for (int y = 0; y < HEIGHT; ++y) for (int x = 0; x < WIDTH; ++x)
int main(int count, char **arguments) {
  const char *bit = arguments[count - 1];
  EACH state[c][y][x / 64] |= (uint64_t)(*bit++ - '0') << x % 64;
  for (int step = 0; step < 5; ++step) {
    kiln_step(state[0][0], next[0][0], NULL, WIDTH, HEIGHT);
    memcpy(state, next, sizeof state);
  }
  EACH putchar('0' + (int)(state[c][y][x / 64] >> x % 64 & 1));
}
)";

inline constexpr const char* networkHarness = R"(
#include <stdio.h>
#include "model.c"
int main(int count, char **arguments) {
  uint64_t in[KILN_INPUTS] = {0};
  int sums[64][KILN_GROUPS], best[64];
  for (int at = 0; at < 64 * KILN_INPUTS; ++at) in[at % KILN_INPUTS] |= (uint64_t)(arguments[count - 1][at] - '0') << at / KILN_INPUTS;
  kiln_classify(in, sums, best);
  for (int i = 0; i < 64; ++i) printf("%d %d %d ", sums[i][0], sums[i][1], best[i]);
}
)";

/// Reads cases, each as its number of steps and then its cells, with words after a `=`. For each it prints the
/// answers, and after a `=` the class. With STREAM it goes a step at a time.
inline constexpr const char* predictHarness = R"(
#include <stdio.h>
#include <stdlib.h>
#define KILN_DECLARATIONS_ONLY
#include "model.c"
static kiln_value values[1000 * KILN_CHANNELS], answers[KILN_ANSWERS];
int main(void) {
  char cell[100];
  for (int steps; scanf("%d", &steps) == 1;) {
    for (int at = 0; at < steps * KILN_CHANNELS && scanf("%99s", cell) == 1; ++at)
      values[at] = *cell == '=' ? kiln_word(at % KILN_CHANNELS, cell + 1) : (kiln_value)atof(cell);
#ifdef STREAM
    kiln_state state;
    kiln_reset(&state);
    for (int step = 0; step < steps; ++step) {
      kiln_answer(&state, answers);
      kiln_step(&state, values + step * KILN_CHANNELS);
    }
    const int status = kiln_answer(&state, answers);
#else
    const int status = kiln_predict(values, steps, answers);
#endif
    for (int i = 0; status >= 0 && i < KILN_ANSWERS; ++i) printf("%.17g ", (double)answers[i]);
#if KILN_CLASSIFIES
    if (status >= 0) printf("=%s", kiln_classes[status]);
#endif
    puts(status < 0 ? "=refused" : "");
  }
}
)";

}  // namespace kiln::test
