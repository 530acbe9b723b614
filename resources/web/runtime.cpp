// What an exported page computes with. It is freestanding, and its script owns all memory.

namespace {

using Word = unsigned;

float exponential(float x) {
  x = x < -80 ? -80 : x > 80 ? 80 : x;
  const float whole = __builtin_floorf(x * 1.44269504F + 0.5F);
  const float r = x - whole * 0.693359375F + whole * 2.12194440e-4F;
  const float series = 1 + r * (1 + r * (1.F / 2 + r * (1.F / 6 + r * (1.F / 24 + r * (1.F / 120 + r / 720)))));
  return series * __builtin_bit_cast(float, (static_cast<int>(whole) + 127) << 23);
}

float sigmoid(float x) { return 1 / (1 + exponential(-x)); }

/// Hands out stretches of an array, in order.
struct Cursor {
  float* at;
  float* take(int count) { return (at += count) - count; }
};

/// Takes a matrix of [inputs, outputs] from the weights, and then a bias if there is one.
void linear(Cursor& weights, const float* x, int inputs, float* y, int outputs, bool biased) {
  for (int o = 0; o < outputs; ++o) y[o] = 0;
  for (int i = 0; i < inputs + int{biased}; ++i) {
    const float* row = weights.take(outputs);
    for (int o = 0; o < outputs; ++o) y[o] += (i < inputs ? x[i] : 1) * row[o];
  }
}

/// One step through one block. `state` holds the oscillators' velocities and positions.
void block(Cursor& weights, float* x, int hidden, int lanes, float* state, Cursor scratch) {
  float* u = scratch.take(hidden);
  float* v = scratch.take(hidden);
  float* gate = scratch.take(hidden);
  float* force = scratch.take(lanes);
  const float* mean = weights.take(hidden);
  const float* variance = weights.take(hidden);
  for (int i = 0; i < hidden; ++i) u[i] = (x[i] - mean[i]) / __builtin_sqrtf(variance[i] + 1e-5F);
  linear(weights, u, hidden, force, lanes, false);
  const float* retention = weights.take(lanes);
  const float* stiffness = weights.take(lanes);
  float* positions = state + lanes;
  for (int i = 0; i < lanes; ++i)
    positions[i] += state[i] = retention[i] * state[i] + (force[i] - stiffness[i] * positions[i]);
  linear(weights, positions, lanes, v, hidden, false);
  const float* skip = weights.take(hidden);
  for (int i = 0; i < hidden; ++i) {
    const float z = v[i] + skip[i] * u[i];
    v[i] = z * sigmoid(1.59576912F * (z + 0.044715F * z * z * z));
  }
  linear(weights, v, hidden, u, hidden, true);
  linear(weights, v, hidden, gate, hidden, true);
  for (int i = 0; i < hidden; ++i) x[i] += u[i] * sigmoid(gate[i]);
}

}  // namespace

/// A signal is [steps, inputs]. `work` is zeros: 2 lanes for each block, 5 hidden and one more lanes.
extern "C" void runLinoss(float* weights, int hidden, int lanes, int blocks, const float* signal, int steps, int inputs,
                          int lastStepOnly, float* work, float* result, int outputs) {
  Cursor scratch{work};
  float* x = scratch.take(hidden);
  float* pooled = scratch.take(hidden);
  float* states = scratch.take(2 * lanes * blocks);
  Cursor cursor{};
  for (int step = 0; step < steps; ++step, signal += inputs) {
    cursor = {weights};
    linear(cursor, signal, inputs, x, hidden, true);
    Cursor state{states};
    for (int i = 0; i < blocks; ++i) block(cursor, x, hidden, lanes, state.take(2 * lanes), scratch);
    for (int i = 0; i < hidden; ++i)
      pooled[i] = lastStepOnly != 0 ? x[i] : pooled[i] + (x[i] - pooled[i]) / static_cast<float>(step + 1);
  }
  linear(cursor, pooled, hidden, result, outputs, true);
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
