#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/export/formats.h"
#include "engine/export/source_text.h"

namespace kiln {
namespace {

constexpr const char* automatonUse = R"(//
// A state is uint64_t[KILN_CHANNELS][height][KILN_WORDS(width)]. Cell x of a row is bit x % 64 of word x / 64, and the
// spare bits of a row's last word are 0. Call kiln_step KILN_STEPS times; the first KILN_SHOWN channels are the picture.
)";

constexpr const char* automatonCode = R"(
// The cells dx to the right of a word's, in row y.
static uint64_t kiln_beside(const uint64_t *plane, int width, int height, int y, int word, int dx) {
  const int words = KILN_WORDS(width), last = (width - 1) % 64;
  if (!KILN_PERIODIC && (y < 0 || y >= height)) return 0;
  const uint64_t *row = plane + (size_t)((y + height) % height) * words;
  if (dx == 0) return row[word];
  if (dx < 0) return row[word] << 1 | (word > 0 ? row[word - 1] >> 63 : KILN_PERIODIC ? row[words - 1] >> last : 0);
  return row[word] >> 1 | (word + 1 < words ? row[word + 1] << 63 : KILN_PERIODIC ? (row[0] & 1) << last : 0);
}

// `next` must not overlap `state`. `fire` is NULL, or one plane that is 1 where a cell updates.
void kiln_step(const uint64_t *state, uint64_t *next, const uint64_t *fire, int width, int height) {
  const int words = KILN_WORDS(width);
  const size_t plane = (size_t)height * words;
  uint64_t in[KILN_CHANNELS * 9] = {0}, out[KILN_CHANNELS];
  for (int y = 0; y < height; ++y) {
    for (int word = 0; word < words; ++word) {
      const size_t at = (size_t)y * words + word;
      const uint64_t cells = word + 1 < words ? ~(uint64_t)0 : ~(uint64_t)0 >> (63 - (width - 1) % 64);
      const uint64_t fired = fire ? fire[at] & cells : cells;
      for (const int *read = kiln_reads; *read >= 0; ++read)
        in[*read] = kiln_beside(state + *read / 9 * plane, width, height, y + *read % 9 / 3 - 1, word, *read % 3 - 1);
      kiln_gates(in, out);
      for (int c = 0; c < KILN_CHANNELS; ++c) next[c * plane + at] = (out[c] & fired) | (state[c * plane + at] & ~fired);
    }
  }
}
)";

constexpr const char* networkCode = R"(
// Counts the true outputs of each group, and finds the first group with most, for each of the 64 cases.
void kiln_classify(const uint64_t in[KILN_INPUTS], int sums[64][KILN_GROUPS], int best[64]) {
  enum { each = KILN_OUTPUTS / KILN_GROUPS };
  uint64_t out[KILN_OUTPUTS];
  kiln_gates(in, out);
  for (int bit = 0; bit < 64; ++bit) {
    best[bit] = 0;
    for (int group = 0; group < KILN_GROUPS; ++group) {
      sums[bit][group] = 0;
      for (int i = 0; i < each; ++i) sums[bit][group] += (int)(out[group * each + i] >> bit & 1);
      if (sums[bit][group] > sums[bit][best[bit]]) best[bit] = group;
    }
  }
}
)";

}  // namespace

std::string toC(const Circuit& circuit) {
  return fmt::format("// Made by Kiln: {}. C99, or C++.\n{}", circuit.counts(), gatesInC(circuit));
}

std::string gatesInC(const Circuit& circuit) {
  std::string text =
      circuit.rule ? automatonUse : "//\n// Each word holds one input bit of 64 cases.\n" + networkLegend(circuit);
  text += "\n#include <stddef.h>\n#include <stdint.h>\n\n";
  if (const auto& rule = circuit.rule) {
    if (!rule->seed.empty()) {
      text += fmt::format(
          "// The channels of the seed, which lies at row height / 2 and column width / 2.\n#define KILN_SEED {{{}}}\n",
          fmt::join(rule->seed, ", "));
    }
    if (!rule->palette.empty()) {
      std::vector<std::string> entries;
      entries.reserve(rule->palette.entries.size());
      for (const auto& [red, green, blue] : rule->palette.entries)
        entries.push_back(fmt::format("0x{:02x}{:02x}{:02x}", red, green, blue));
      text += fmt::format(
          "// The colours, as 0xRRGGBB. Shown channel i is bit i of an entry's number.\n#define KILN_PALETTE {{{}}}\n",
          fmt::join(entries, ", "));
    }
    text += fmt::format(
        "#define KILN_CHANNELS {}\n#define KILN_SHOWN {}\n#define KILN_STEPS {}\n#define KILN_PERIODIC {:d}\n#define "
        "KILN_FIRE_RATE {:#}\n"
        "#define KILN_WORDS(width) (((width) + 63) / 64)\n\n"
        "// Input 9 c + j is channel c of neighbour j, counted row by row. These are the ones that matter.\nstatic "
        "const int kiln_reads[] = {{",
        circuit.netlist.channels, rule->scoredChannels, rule->steps, rule->boundary == Boundary::Periodic,
        rule->fireRate);
    const std::vector<bool> read = circuit.netlist.readNodes();
    for (int input = 0, count = 0; input < circuit.inputCount(); ++input) {
      if (read[1 + input]) text += fmt::format("{}{},", count++ % 20 == 0 ? "\n  " : " ", input);
    }
    text += " -1};\n";
  } else {
    text += fmt::format("#define KILN_INPUTS {}\n#define KILN_OUTPUTS {}\n#define KILN_GROUPS {}\n",
                        circuit.inputCount(), circuit.netlist.outputs.size(), circuit.groups.size());
  }
  text += "\nvoid kiln_gates(const uint64_t *in, uint64_t *out) {\n  (void)in;\n" +
          gateStatements(circuit, {"const uint64_t", "", "(uint64_t)0"}) + "}\n";
  return text + (circuit.rule ? automatonCode : networkCode);
}

}  // namespace kiln
