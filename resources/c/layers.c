// A network sees all steps side by side. A short series is padded with zeros.
static void kiln_flatten(const kiln_value *values, int steps, float *x) {
  for (int i = 0; i < KILN_STEPS * KILN_FEATURES; ++i) x[i] = 0;
  for (int step = kiln_first(steps); step < steps; ++step, x += KILN_FEATURES) kiln_encode(values, steps, step, x);
}

KILN_HELPER float kiln_relu(float x) { return x < 0 ? 0 : x; }

KILN_HELPER float kiln_tanh(float x) { return 2 * kiln_sigmoid(2 * x) - 1; }

KILN_HELPER void kiln_apply(float (*function)(float), float *x, int width) {
  for (int i = 0; i < width; ++i) x[i] = function(x[i]);
}

// One over the root of a positive number: a power of two is the guess, which Newton's method refines.
KILN_HELPER float kiln_inverse_root(float x) {
  float root = 1;
  for (int i = 0; i < 64 && x * root * root > 2; ++i) root /= 2;
  for (int i = 0; i < 64 && x * root * root < 0.5f; ++i) root *= 2;
  for (int i = 0; i < 5; ++i) root *= 1.5f - 0.5f * x * root * root;
  return root;
}

KILN_HELPER void kiln_standardise(float *x, int width, float epsilon) {
  float mean = 0;
  float variance = 0;
  for (int i = 0; i < width; ++i) mean += x[i] / (float)width;
  for (int i = 0; i < width; ++i) variance += (x[i] - mean) * (x[i] - mean) / (float)width;
  const float scale = kiln_inverse_root(variance + epsilon);
  for (int i = 0; i < width; ++i) x[i] = (x[i] - mean) * scale;
}

// The weights are a row of scales and a row of shifts, one of each for a channel.
KILN_HELPER void kiln_rescale(const float *weights, float *x, int width, int channels) {
  for (int i = 0; i < width; ++i) x[i] = x[i] * weights[i % channels] + weights[channels + i % channels];
}

// A gate is two inputs and a truth table, whose bits from the highest are for 00, 01, 10 and 11.
// Inputs between 0 and 1 blend those.
KILN_HELPER void kiln_logic(const int32_t *gates, const float *x, float *y, int width) {
  for (int i = 0; i < width; ++i, gates += 3) {
    const float a = x[gates[0]];
    const float b = x[gates[1]];
    const float without_a = (float)(gates[2] >> 3 & 1) * (1 - b) + (float)(gates[2] >> 2 & 1) * b;
    const float with_a = (float)(gates[2] >> 1 & 1) * (1 - b) + (float)(gates[2] & 1) * b;
    y[i] = without_a * (1 - a) + with_a * a;
  }
}

// A number is counted from half of its group.
KILN_HELPER float kiln_group_output(float sum, int each, float temperature) {
  return (KILN_CLASSIFIES ? sum : sum - (float)each / 2) / temperature;
}

KILN_HELPER void kiln_group_sum(const float *x, int each, float temperature) {
  for (int group = 0; group < KILN_ANSWERS; ++group) {
    float sum = 0;
    for (int i = 0; i < each; ++i) sum += *x++;
    kiln_outputs[group] = kiln_group_output(sum, each, temperature);
  }
}
