// A workgroup runs the stack on one place, a thread to a lane. The first place is arguments.x.
// With KEEPS it writes every signal to `values`, [places, SIGNALS], and otherwise the last layer to `outputs`.

shared float signals[INPUTS + 2 * LANES];  // The inputs, and then two layers in turn.

float inputAt(int place, int index) {
  if (index < GIVEN) return given[index * PLACES + place];
  const int parent = family[6 * place + (index - GIVEN) / OUTPUTS];
  return parent >= 0 && outputs[(index - GIVEN) % OUTPUTS * PLACES + parent] > 0.5 ? 1.0 : 0.0;
}

float signalAt(int wire, int layer) { return signals[wire < INPUTS ? wire : wire + (layer + 1) % 2 * LANES]; }

void run(uint group, uint thread) {
  const int place = arguments.x + int(group);
  for (int index = int(thread); index < INPUTS; index += THREADS) {
    signals[index] = inputAt(place, index);
#if KEEPS
    values[place * SIGNALS + index] = signals[index];
#endif
  }
  for (int layer = 0; layer < LAYERS; ++layer) {
    barrier();
    for (int lane = int(thread); lane < (layer + 1 < LAYERS ? LANES : OUTPUTS); lane += THREADS) {
      const int gate = layer * LANES + lane;
      const vec4 c = coefficients[gate];
      const float a = signalAt(wires[gate], layer);
      const float b = signalAt(wires[GATES + gate], layer);
      const float value = c.x + c.y * a + (c.z + c.w * a) * b;
      signals[INPUTS + layer % 2 * LANES + lane] = value;
#if KEEPS
      values[place * SIGNALS + INPUTS + gate] = value;
#else
      if (layer + 1 == LAYERS) outputs[lane * PLACES + place] = value;
#endif
    }
  }
}
