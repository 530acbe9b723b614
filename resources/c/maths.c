#ifdef __GNUC__
#define KILN_HELPER static __attribute__((unused))
#else
#define KILN_HELPER static
#endif

KILN_HELPER float kiln_from_bits(uint32_t bits) {
  union { uint32_t bits; float value; } both;
  both.bits = bits;
  return both.value;
}

// A power of two times a short series. It stays between e^-80 and e^80.
KILN_HELPER float kiln_exp(float x) {
  if (x != x) return x;
  x = x < -80 ? -80 : x > 80 ? 80 : x;
  const int power = (int)(x * 1.44269504f + 127.5f) - 127;
  const float r = x - (float)power * 0.693359375f + (float)power * 2.12194440e-4f;
  const float series = 1 + r * (1 + r * (1.f / 2 + r * (1.f / 6 + r * (1.f / 24 + r * (1.f / 120 + r / 720)))));
  return series * kiln_from_bits((uint32_t)(power + 127) << 23);
}

KILN_HELPER float kiln_sigmoid(float x) { return 1 / (1 + kiln_exp(-x)); }

KILN_HELPER float kiln_gelu(float x) { return x * kiln_sigmoid(x * (1.59576912f + 0.0713548163f * x * x)); }

// The weights are a matrix [inputs][outputs], and then a row of biases if `biased` is 1. Returns what follows them.
KILN_HELPER const float *kiln_linear(const float *weights, const float *x, int inputs, float *y, int outputs,
                                     int biased) {
  for (int o = 0; o < outputs; ++o) y[o] = 0;
  for (int i = 0; i < inputs + biased; ++i, weights += outputs) {
    const float factor = i < inputs ? x[i] : 1;
    for (int o = 0; o < outputs; ++o) y[o] += factor * weights[o];
  }
  return weights;
}
