// Steps a neural automaton in an exported page. It is built for WebAssembly, with no library.

namespace {

constexpr int alpha = 3;
constexpr int mostHidden = 512;
constexpr int mostChannels = 64;

enum Flag : unsigned char { Mature = 1, Alive = 2, MatureAfter = 4 };

struct Shape {
  int width;
  int height;
  int channels;
  int hidden;
  int filters;
  int periodic;
  int cellsDie;

  /// -1 beyond the edge.
  [[nodiscard]] int around(int cell, int place) const {
    int x = cell % width + place % 3 - 1;
    int y = cell / width + place / 3 - 1;
    if (x >= 0 && x < width && y >= 0 && y < height) return y * width + x;
    x = (x + width) % width;
    y = (y + height) % height;
    return periodic != 0 ? y * width + x : -1;
  }

  [[nodiscard]] bool anyAround(const unsigned char* flags, Flag flag, int cell) const {
    for (int place = 0; place < 9; ++place) {
      const int other = around(cell, place);
      if (other >= 0 && (flags[other] & flag) != 0) return true;
    }
    return false;
  }
};

/// The weights are the model's four tensors, one after the other.
void update(const Shape& shape, const float* weights, const float* state, int cell, float* next) {
  const int units = shape.hidden;
  const int channels = shape.channels;
  const float* const hiddenBias = weights + shape.filters * channels * units;
  const float* const outputWeights = hiddenBias + units;
  int cells[9];
  for (int place = 0; place < 9; ++place) cells[place] = shape.around(cell, place);
  float hidden[mostHidden];
  for (int unit = 0; unit < units; ++unit) hidden[unit] = hiddenBias[unit];
  for (int channel = 0; channel < channels; ++channel) {
    float n[9];
    for (int place = 0; place < 9; ++place) n[place] = cells[place] < 0 ? 0 : state[cells[place] * channels + channel];
    const float sobel[3] = {n[4], (n[2] - n[0] + 2 * (n[5] - n[3]) + n[8] - n[6]) / 8,
                            (n[6] - n[0] + 2 * (n[7] - n[1]) + n[8] - n[2]) / 8};
    for (int filter = 0; filter < shape.filters; filter += 3) {
      const float* const seen = shape.filters == 3 ? sobel : n + filter;
      const float* const rows = weights + (channel * shape.filters + filter) * units;
      for (int unit = 0; unit < units; ++unit)
        hidden[unit] += seen[0] * rows[unit] + seen[1] * rows[units + unit] + seen[2] * rows[2 * units + unit];
    }
  }
  float sums[mostChannels];
  for (int channel = 0; channel < channels; ++channel) sums[channel] = outputWeights[units * channels + channel];
  for (int unit = 0; unit < units; ++unit) {
    if (hidden[unit] <= 0) continue;
    for (int channel = 0; channel < channels; ++channel)
      sums[channel] += hidden[unit] * outputWeights[unit * channels + channel];
  }
  for (int channel = 0; channel < channels; ++channel) next[channel] += sums[channel];
}

}  // namespace

/// States are [height, width, channels]. `flags` has a byte for each cell to work in.
extern "C" void stepNeural(const Shape* shape, const float* weights, const float* state, float* next,
                           const unsigned char* fire, unsigned char* flags) {
  const int cells = shape->width * shape->height;
  const int channels = shape->channels;
  const auto isMature = [&](const float* values, int cell) {
    return shape->cellsDie == 0 || values[cell * channels + alpha] > 0.1F;
  };
  __builtin_memcpy(next, state, sizeof(float) * cells * channels);
  for (int cell = 0; cell < cells; ++cell) flags[cell] = isMature(state, cell) ? Mature : 0;
  for (int cell = 0; cell < cells; ++cell) flags[cell] |= shape->anyAround(flags, Mature, cell) ? Alive : 0;
  for (int cell = 0; cell < cells; ++cell) {
    if (fire[cell] != 0 && shape->anyAround(flags, Alive, cell))
      update(*shape, weights, state, cell, next + cell * channels);
    if (isMature(next, cell)) flags[cell] |= MatureAfter;
  }
  for (int cell = 0; cell < cells; ++cell) {
    if ((flags[cell] & Alive) != 0 && shape->anyAround(flags, MatureAfter, cell)) continue;
    for (int channel = 0; channel < channels; ++channel) next[cell * channels + channel] = 0;
  }
}
