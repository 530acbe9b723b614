// Runs the model on a case, and leaves its logits or scaled numbers in kiln_outputs.
static void kiln_run(const kiln_value *values, int steps);

static int kiln_write_shares(kiln_value *answers) {
  int best = 0;
  for (int i = 1; i < KILN_ANSWERS; ++i) best = kiln_outputs[i] > kiln_outputs[best] ? i : best;
  kiln_value total = 0;
  for (int i = 0; i < KILN_ANSWERS; ++i) {
    answers[i] = (kiln_value)kiln_exp(kiln_outputs[i] - kiln_outputs[best]);
    total += answers[i];
  }
  for (int i = 0; i < KILN_ANSWERS; ++i) answers[i] /= total;
  return best;
}

// Turns kiln_outputs into answers. Numbers are counted from a reference.
static int kiln_decode(kiln_value reference, kiln_value *answers) {
  for (int i = 0; i < KILN_ANSWERS; ++i) {
    answers[i] = reference + (kiln_value)kiln_outputs[i] * (kiln_value)KILN_TARGET_DEVIATION;
    if (kiln_is_gap(answers[i] * 0)) return -1;  // So is infinity times 0.
  }
  return KILN_CLASSIFIES ? kiln_write_shares(answers) : 0;
}

int kiln_predict(const kiln_value *values, int steps, kiln_value answers[KILN_ANSWERS]) {
  if (steps < (KILN_FORECASTS ? KILN_STEPS : 1)) return -1;
  if (steps > KILN_STEPS && !KILN_FORECASTS && !KILN_ANY_LENGTH) return -1;
  kiln_centre(values, steps);
  kiln_run(values, steps);
  if (KILN_FORECASTS) return kiln_decode(kiln_filled(values, steps, steps - 1, KILN_TARGET_CHANNEL), answers);
  return kiln_decode((kiln_value)KILN_TARGET_MEAN, answers);
}
