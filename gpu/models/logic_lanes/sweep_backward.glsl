// A workgroup takes the gradient of one place back through the stack. The first place is arguments.x.
// It writes each gate's gradient to `deltas`, [places, GATES], and the inputs' to `inputGradients`.

shared float sent[2 * LANES];  // What each slot of a layer sends back along its wire.
shared int following[2 * LANES];
shared float received[INPUTS];

float outputGradient(int place, int lane) {
  float total = direct[lane * PLACES + place];
  for (int side = 0; INPUTS > GIVEN && side < 4; ++side) {
    const int child = family[6 * place + 2 + side];
    if (child >= 0) total += inputGradients[(GIVEN + side / 2 * OUTPUTS + lane) * PLACES + child];
  }
  return clamp(total, -1.0, 1.0);
}

float gathered(int layer, int wire) {
  float total = 0.0;
  for (int slot = firstReader[layer * (INPUTS + LANES) + wire]; slot >= 0; slot = following[slot]) total += sent[slot];
  return total;
}

float valueAt(int place, int wire, int layer) {
  return values[place * SIGNALS + (wire < INPUTS ? wire : wire + (layer - 1) * LANES)];
}

void run(uint group, uint thread) {
  const int place = arguments.x + int(group);
  const int turns = (LANES + THREADS - 1) / THREADS;
  float own[turns];  // The gradients of this thread's lanes.
  for (int turn = 0; turn < turns; ++turn) {
    const int lane = turn * THREADS + int(thread);
    own[turn] = lane < OUTPUTS ? outputGradient(place, lane) : 0.0;
  }
  for (int index = int(thread); index < INPUTS; index += THREADS) received[index] = 0.0;

  for (int layer = LAYERS - 1; layer >= 0; --layer) {
    for (int turn = 0; turn < turns; ++turn) {
      const int lane = turn * THREADS + int(thread);
      if (lane >= (layer + 1 < LAYERS ? LANES : OUTPUTS)) continue;
      const int gate = layer * LANES + lane;
      const vec4 c = coefficients[gate];
      deltas[place * GATES + gate] = own[turn];
      sent[lane] = own[turn] * (c.y + c.w * valueAt(place, wires[GATES + gate], layer));
      sent[LANES + lane] = own[turn] * (c.z + c.w * valueAt(place, wires[gate], layer));
      following[lane] = nextReader[layer * 2 * LANES + lane];
      following[LANES + lane] = nextReader[layer * 2 * LANES + LANES + lane];
    }
    barrier();
    for (int index = int(thread); index < INPUTS; index += THREADS) received[index] += gathered(layer, index);
    for (int turn = 0; turn < turns; ++turn) {
      const int lane = turn * THREADS + int(thread);
      if (lane < LANES) own[turn] = gathered(layer, INPUTS + lane);
    }
    barrier();
  }
  for (int index = int(thread); index < INPUTS; index += THREADS) inputGradients[index * PLACES + place] = received[index];
}
