// What an exported page computes with. It is freestanding, and its script owns all memory.

#include <stdint.h>

// LinOSS runs on the code of its C export.
#include "../c/maths.c"
#include "../c/oscillators.c"

using Word = uint32_t;

/// A signal is [steps, inputs]. `work` is zeros: 2 lanes for each block, 5 hidden and one more lanes.
extern "C" void runLinoss(const float* weights, int hidden, int lanes, int blocks, const float* signal, int steps,
                          int inputs, int lastStepOnly, float* work, float* result, int outputs) {
  float* const x = work;
  float* const pooled = x + hidden;
  float* const motion = pooled + hidden;
  float* const scratch = motion + 2 * lanes * blocks;
  const float* rest = weights;
  for (int step = 0; step < steps; ++step) {
    rest = kiln_linear(weights, signal + step * inputs, inputs, x, hidden, 1);
    for (int block = 0; block < blocks; ++block)
      rest = kiln_block(rest, x, hidden, lanes, motion + 2 * lanes * block, scratch);
    for (int i = 0; i < hidden; ++i)
      pooled[i] = lastStepOnly != 0 ? x[i] : pooled[i] + (x[i] - pooled[i]) / static_cast<float>(step + 1);
  }
  kiln_linear(rest, pooled, hidden, result, outputs, 1);
}

/// States are a byte for each [channel, cell]. A gate is (is XOR, a, b) as in engine/circuit/netlist.h. `around` is
/// [9, cells]: each cell's neighbours, or -1. `nodes` has a word for each node, and holds 32 cells at a time.
extern "C" void stepAutomaton(const Word* gates, int gateCount, const Word* outputs, int channels, const int* around,
                              int cells, const unsigned char* fire, const unsigned char* state, unsigned char* next,
                              Word* nodes) {
  const auto valueOf = [&](Word signal) { return nodes[signal / 2] ^ -(signal & 1); };
  for (int first = 0; first < cells; first += 32) {
    const int count = cells - first < 32 ? cells - first : 32;
    Word* node = nodes + 1;
    for (int input = 0; input < 9 * channels; ++input, ++node) {
      *node = 0;
      for (int i = 0; i < count; ++i) {
        if (const int from = around[input % 9 * cells + first + i]; from >= 0)
          *node |= Word{state[input / 9 * cells + from]} << i;
      }
    }
    const Word* gate = gates;
    for (int i = 0; i < gateCount; ++i, gate += 3)
      *node++ = gate[0] != 0 ? valueOf(gate[1]) ^ valueOf(gate[2]) : valueOf(gate[1]) & valueOf(gate[2]);
    for (int channel = 0; channel < channels; ++channel) {
      for (int i = 0, at = channel * cells + first; i < count; ++i, ++at)
        next[at] = fire[first + i] != 0 ? valueOf(outputs[channel]) >> i & 1 : state[at];
    }
  }
}
