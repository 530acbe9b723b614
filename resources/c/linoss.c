static void kiln_rest(kiln_oscillators *oscillators) {
  for (int block = 0; block < KILN_BLOCKS; ++block) {
    for (int i = 0; i < 2 * KILN_LANES; ++i) oscillators->motion[block][i] = 0;
  }
  for (int i = 0; i < KILN_HIDDEN; ++i) oscillators->pooled[i] = 0;
  oscillators->steps = 0;
}

// Takes in one step of a case. A forecast is made from the last step, and any other answer from the mean of all.
static void kiln_advance(kiln_oscillators *oscillators, const kiln_value *values, int steps, int step) {
  if (KILN_TIME_CHANNEL) kiln_features[0] = (float)oscillators->steps / KILN_STEPS;
  kiln_encode(values, steps, step, kiln_features + KILN_TIME_CHANNEL);
  const float *weights =
      kiln_linear(kiln_weights, kiln_features, KILN_TIME_CHANNEL + KILN_FEATURES, kiln_hidden, KILN_HIDDEN, 1);
  for (int block = 0; block < KILN_BLOCKS; ++block)
    weights = kiln_block(weights, kiln_hidden, KILN_HIDDEN, KILN_LANES, oscillators->motion[block], kiln_work);
  if (oscillators->steps < INT32_MAX) ++oscillators->steps;
  for (int i = 0; i < KILN_HIDDEN; ++i) {
    const float mean = oscillators->pooled[i] + (kiln_hidden[i] - oscillators->pooled[i]) / (float)oscillators->steps;
    oscillators->pooled[i] = KILN_FORECASTS ? kiln_hidden[i] : mean;
  }
}

static void kiln_head(const kiln_oscillators *oscillators) {
  const float *const end = kiln_weights + sizeof kiln_weights / sizeof(float);
  kiln_linear(end - (KILN_HIDDEN + 1) * KILN_ANSWERS, oscillators->pooled, KILN_HIDDEN, kiln_outputs, KILN_ANSWERS, 1);
}

static void kiln_run(const kiln_value *values, int steps) {
  kiln_rest(kiln_own);
  for (int step = kiln_first(steps); step < steps; ++step) kiln_advance(kiln_own, values, steps, step);
  kiln_head(kiln_own);
}

#if KILN_FORECASTS

void kiln_reset(kiln_state *state) {
  for (int at = 0; at < KILN_STEPS * KILN_CHANNELS; ++at) state->window[at] = kiln_gap();
  state->steps = 0;
}

void kiln_step(kiln_state *state, const kiln_value values[KILN_CHANNELS]) {
  const int newest = (KILN_STEPS - 1) * KILN_CHANNELS;
  for (int at = 0; at < newest; ++at) state->window[at] = state->window[at + KILN_CHANNELS];
  for (int channel = 0; channel < KILN_CHANNELS; ++channel) {
    if (!kiln_is_gap(values[channel])) state->window[newest + channel] = values[channel];
  }
  if (state->steps < KILN_STEPS) ++state->steps;
}

int kiln_answer(const kiln_state *state, kiln_value answers[KILN_ANSWERS]) {
  return kiln_predict(state->window, (int)state->steps, answers);
}

#else

void kiln_reset(kiln_state *state) {
  for (int channel = 0; channel < KILN_CHANNELS; ++channel) state->held[channel] = kiln_gap();
  kiln_rest(&state->oscillators);
}

void kiln_step(kiln_state *state, const kiln_value values[KILN_CHANNELS]) {
  for (int channel = 0; channel < KILN_CHANNELS; ++channel) {
    if (!kiln_is_gap(values[channel]) || kiln_channels[channel].words > 0) state->held[channel] = values[channel];
  }
  kiln_advance(&state->oscillators, state->held, 1, 0);
}

int kiln_answer(const kiln_state *state, kiln_value answers[KILN_ANSWERS]) {
  if (state->oscillators.steps == 0) return -1;
  kiln_head(&state->oscillators);
  return kiln_decode((kiln_value)KILN_TARGET_MEAN, answers);
}

#endif
