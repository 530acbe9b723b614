// A picture is [height][width][channels]. The weights are [field][field][channels][filters], and then the biases.
KILN_HELPER void kiln_convolve(const float *x, int height, int width, int channels, float *y, const float *weights,
                               int filters, int field, int padding) {
  const float *const biases = weights + field * field * channels * filters;
  for (int top = -padding; top + field <= height + padding; ++top) {
    for (int left = -padding; left + field <= width + padding; ++left, y += filters) {
      for (int filter = 0; filter < filters; ++filter) y[filter] = biases[filter];
      for (int i = 0; i < field * field * channels; ++i) {
        const int row = top + i / channels / field;
        const int column = left + i / channels % field;
        if (row < 0 || row >= height || column < 0 || column >= width) continue;
        const float value = x[(row * width + column) * channels + i % channels];
        for (int filter = 0; filter < filters; ++filter) y[filter] += value * weights[i * filters + filter];
      }
    }
  }
}

// The largest or the mean of each block.
KILN_HELPER void kiln_pool(const float *x, int height, int width, int channels, float *y, int size, int takes_largest) {
  const int columns = width / size;
  for (int i = 0; i < height / size * columns * channels; ++i) {
    const int block = i / channels;
    const float *const corner = x + size * (block / columns * width + block % columns) * channels + i % channels;
    float largest = *corner;
    float sum = 0;
    for (int within = 0; within < size * size; ++within) {
      const float value = corner[(within / size * width + within % size) * channels];
      largest = value > largest ? value : largest;
      sum += value;
    }
    y[i] = takes_largest ? largest : sum / (float)(size * size);
  }
}
