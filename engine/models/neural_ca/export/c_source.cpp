#include <fmt/format.h>

#include "engine/export/c_text.h"
#include "engine/models/neural_ca/export/exports.h"

namespace kiln::neural_ca {
namespace {

constexpr const char* use = R"(// A neural cellular automaton, exported by Kiln. C99; it allocates nothing.
//
// A state is float[height][width][KILN_CHANNELS]. kiln_step writes the next one, which must be another array. A cell
// updates where its byte of `fire` is not 0, which should be so with the chance KILN_FIRE_RATE; with NULL, all do.
// `flags` is width * height bytes to work in. Call it KILN_STEPS times or more.
// If KILN_CELLS_DIE, start from zeros and kiln_plant, and kiln_colour gives a cell's red, green and blue.
// Otherwise the first KILN_SHOWN channels are the cells' values, and the others start at 0.
#include <stddef.h>

)";

constexpr const char* neuralCode = R"(
// The cell at one of the nine places around (x, y), or -1 beyond the edge.
static long kiln_around(int width, int height, int x, int y, int place) {
  x += place % 3 - 1;
  y += place / 3 - 1;
  if (!KILN_PERIODIC && (x < 0 || x >= width || y < 0 || y >= height)) return -1;
  return (long)((y + height) % height) * width + (x + width) % width;
}

static int kiln_any_around(const unsigned char *flags, int flag, int width, int height, int x, int y) {
  for (int place = 0; place < 9; ++place) {
    const long cell = kiln_around(width, height, x, y, place);
    if (cell >= 0 && (flags[cell] & flag)) return 1;
  }
  return 0;
}

static void kiln_update(const float *state, int width, int height, int x, int y, float *cell) {
  float hidden[KILN_HIDDEN], update[KILN_CHANNELS];
  long around[9];
  for (int place = 0; place < 9; ++place) around[place] = kiln_around(width, height, x, y, place);
  for (int unit = 0; unit < KILN_HIDDEN; ++unit) hidden[unit] = kiln_hidden_bias[unit];
  for (int channel = 0; channel < KILN_CHANNELS; ++channel) {
    float n[9];
    for (int place = 0; place < 9; ++place)
      n[place] = around[place] < 0 ? 0 : state[around[place] * KILN_CHANNELS + channel];
    const float sobel[3] = {n[4], (n[2] - n[0] + 2 * (n[5] - n[3]) + n[8] - n[6]) / 8,
                            (n[6] - n[0] + 2 * (n[7] - n[1]) + n[8] - n[2]) / 8};
    const float *seen = KILN_FILTERS == 3 ? sobel : n;
    for (int filter = 0; filter < KILN_FILTERS; ++filter) {
      const float *weights = kiln_hidden_weight + (channel * KILN_FILTERS + filter) * KILN_HIDDEN;
      for (int unit = 0; unit < KILN_HIDDEN; ++unit) hidden[unit] += seen[filter] * weights[unit];
    }
    update[channel] = kiln_output_bias[channel];
  }
  for (int unit = 0; unit < KILN_HIDDEN; ++unit) {
    if (hidden[unit] <= 0) continue;
    for (int channel = 0; channel < KILN_CHANNELS; ++channel)
      update[channel] += hidden[unit] * kiln_output_weight[unit * KILN_CHANNELS + channel];
  }
  for (int channel = 0; channel < KILN_CHANNELS; ++channel) cell[channel] += update[channel];
}

void kiln_step(const float *state, float *next, const unsigned char *fire, unsigned char *flags, int width, int height) {
  enum { MATURE = 1, ALIVE = 2, MATURE_AFTER = 4 };
  const int cells = width * height;
  for (int at = 0; at < cells; ++at)
    flags[at] = !KILN_CELLS_DIE || state[(size_t)at * KILN_CHANNELS + 3] > 0.1f ? MATURE : 0;
  for (int at = 0; at < cells; ++at) {
    if (kiln_any_around(flags, MATURE, width, height, at % width, at / width)) flags[at] |= ALIVE;
  }
  for (int at = 0; at < cells; ++at) {
    float *cell = next + (size_t)at * KILN_CHANNELS;
    for (int channel = 0; channel < KILN_CHANNELS; ++channel) cell[channel] = state[(size_t)at * KILN_CHANNELS + channel];
    if ((!fire || fire[at]) && kiln_any_around(flags, ALIVE, width, height, at % width, at / width))
      kiln_update(state, width, height, at % width, at / width, cell);
    if (!KILN_CELLS_DIE || cell[3] > 0.1f) flags[at] |= MATURE_AFTER;
  }
  for (int at = 0; at < cells; ++at) {
    float *cell = next + (size_t)at * KILN_CHANNELS;
    const int survives = (flags[at] & ALIVE) && kiln_any_around(flags, MATURE_AFTER, width, height, at % width, at / width);
    for (int channel = 0; channel < KILN_CHANNELS; ++channel) {
      if (!survives) cell[channel] = 0;
      if (KILN_ROUNDS) cell[channel] = channel < KILN_SHOWN && cell[channel] > 0.5f;
    }
  }
}

#if KILN_CELLS_DIE
void kiln_plant(float *state, int width, int x, int y) {
  for (int channel = 0; channel < KILN_CHANNELS; ++channel)
    state[((size_t)y * width + x) * KILN_CHANNELS + channel] = channel >= 3;
}

void kiln_colour(const float *cell, unsigned char rgb[3]) {
  const float alpha = cell[3] > 1 ? 1 : cell[3] > 0 ? cell[3] : 0;
  for (int part = 0; part < 3; ++part) {
    const float value = 255 * cell[part] + KILN_GROUND[part] * (1 - alpha);
    rgb[part] = value > 255 ? 255 : value > 0 ? (unsigned char)(value + 0.5f) : 0;
  }
}
#endif
)";

}  // namespace

std::string toC(const Rule& rule) {
  CText source{use};
  source.define("CHANNELS", rule.channels());
  source.define("SHOWN", rule.scoredChannels);
  source.define("HIDDEN", rule.hidden());
  source.define("FILTERS", rule.dynamics().filters());
  source.define("PERIODIC", rule.boundary == Boundary::Periodic ? 1 : 0);
  source.define("CELLS_DIE", rule.dynamics().cellsDie ? 1 : 0);
  source.define("ROUNDS", rule.rounds ? 1 : 0);
  source.define("STEPS", rule.steps);
  source.define("FIRE_RATE", rule.fireRate);
  if (const auto& ground = rule.palette.ground) {
    source.text += fmt::format("static const unsigned char KILN_GROUND[3] = {{{}, {}, {}}};\n", ground->at(0),
                               ground->at(1), ground->at(2));
  }
  constexpr Weights<const char*> names{"kiln_hidden_weight", "kiln_hidden_bias", "kiln_output_weight",
                                       "kiln_output_bias"};
  for (size_t i = 0; i < names.size(); ++i) source.addFloats(names.at(i), rule.weights.at(i).floats());
  return source.text + neuralCode;
}

}  // namespace kiln::neural_ca
