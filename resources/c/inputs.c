static kiln_value kiln_gap(void) { return (kiln_value)kiln_from_bits(0x7fc00000); }

static int kiln_is_gap(kiln_value value) { return value != value; }

static int kiln_is_same(const char *a, const char *b) {
  while (*a != 0 && *a == *b) {
    ++a;
    ++b;
  }
  return *a == *b;
}

kiln_value kiln_word(int channel, const char *word) {
  if (channel < 0 || channel >= KILN_CHANNELS) return kiln_gap();
  for (int i = 0; i < kiln_channels[channel].words; ++i) {
    if (kiln_is_same(word, kiln_words[kiln_channels[channel].first + i])) return (kiln_value)i;
  }
  return kiln_gap();
}

// One value of a case. In a forecast a gap takes the value before it; otherwise a gap in numbers is interpolated.
static kiln_value kiln_filled(const kiln_value *values, int steps, int step, int channel) {
  const kiln_value *const column = values + channel;
  const int has_words = kiln_channels[channel].words > 0;
  int before = step;
  while (before >= 0 && kiln_is_gap(column[before * KILN_CHANNELS])) --before;
  const kiln_value from = before >= 0 ? column[before * KILN_CHANNELS] : kiln_gap();
  if (before == step || (KILN_FORECASTS && before >= 0)) return from;
  if (has_words) return kiln_gap();

  int after = step;
  while (after < steps && kiln_is_gap(column[after * KILN_CHANNELS])) ++after;
  if (after == steps) return from;
  const kiln_value to = column[after * KILN_CHANNELS];
  if (before < 0) return to;
  return from + (to - from) * (kiln_value)(step - before) / (kiln_value)(after - before);
}

// The first step that the model reads.
static int kiln_first(int steps) { return KILN_FORECASTS ? steps - KILN_STEPS : 0; }

// A forecast sees its window less the window's mean.
static void kiln_centre(const kiln_value *values, int steps) {
  for (int channel = 0; KILN_FORECASTS && channel < KILN_CHANNELS; ++channel) {
    const kiln_value last = kiln_filled(values, steps, steps - 1, channel);
    kiln_value sum = 0;
    for (int step = kiln_first(steps); step < steps; ++step) sum += kiln_filled(values, steps, step, channel) - last;
    kiln_centres[channel] = kiln_channels[channel].words > 0 ? 0 : last + sum / KILN_STEPS;
  }
}

static float kiln_feature(const kiln_channel *channel, int feature, kiln_value value) {
  if (kiln_is_gap(value)) return 0;
  if (channel->words > 0) return (float)(value == (kiln_value)feature);
  if (KILN_SCALES) return (float)((value - channel->mean) / channel->deviation);
  const kiln_value *const cuts = kiln_cuts + channel->first;
  if (!KILN_ONE_HOT) return (float)(value > cuts[feature]);
  const int is_above = feature == 0 || value > cuts[feature - 1];
  const int is_below = feature == channel->features - 1 || value <= cuts[feature];
  return (float)(is_above && is_below);
}

// Writes the KILN_FEATURES numbers that the model sees of one step.
static void kiln_encode(const kiln_value *values, int steps, int step, float *features) {
  for (int channel = 0; channel < KILN_CHANNELS; ++channel) {
    const kiln_value centre = kiln_centres[KILN_FORECASTS ? channel : 0];
    const kiln_value value = kiln_filled(values, steps, step, channel) - centre;
    for (int feature = 0; feature < kiln_channels[channel].features; ++feature)
      *features++ = kiln_feature(kiln_channels + channel, feature, value);
  }
}
