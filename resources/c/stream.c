typedef struct {
  float motion[KILN_BLOCKS][2 * KILN_LANES];
  float pooled[KILN_HIDDEN];
  int32_t steps;
} kiln_oscillators;

// The same a step at a time: call kiln_reset, then kiln_step with each new row of values, and kiln_answer whenever an
// answer is wanted. It is that of kiln_predict on all rows since the reset, with one exception: outside a forecast,
// kiln_predict interpolates a gap in numbers, while kiln_step cannot see ahead and holds the value before.
typedef struct {
#if KILN_FORECASTS
  kiln_value window[KILN_STEPS * KILN_CHANNELS];
  int32_t steps;
#else
  kiln_value held[KILN_CHANNELS];
  kiln_oscillators oscillators;
#endif
} kiln_state;

void kiln_reset(kiln_state *state);
void kiln_step(kiln_state *state, const kiln_value values[KILN_CHANNELS]);
int kiln_answer(const kiln_state *state, kiln_value answers[KILN_ANSWERS]);
