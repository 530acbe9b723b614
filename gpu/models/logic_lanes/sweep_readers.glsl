// Lists who reads each signal, so that gradients can be gathered in a fixed order, without atomics.
// A layer's slots are its a wires and then its b wires. `firstReader` is [LAYERS, INPUTS + LANES], and `nextReader` is
// [LAYERS, 2 LANES]; -1 ends a list. A thread makes one list. The workgroups of a layer are consecutive.

shared int layerWires[2 * LANES];

void run(uint group, uint thread) {
  const int groupsInALayer = (INPUTS + LANES + THREADS - 1) / THREADS;
  const int layer = int(group) / groupsInALayer;
  const int wire = int(group) % groupsInALayer * THREADS + int(thread);
  const int width = layer + 1 < LAYERS ? LANES : OUTPUTS;
  for (int slot = int(thread); slot < 2 * LANES; slot += THREADS)
    layerWires[slot] = slot % LANES < width ? wires[slot / LANES * GATES + layer * LANES + slot % LANES] : -1;
  barrier();
  if (wire >= INPUTS + LANES) return;
  int reader = -1;
  for (int slot = 0; slot < 2 * LANES; ++slot) {
    if (layerWires[slot] != wire) continue;
    nextReader[layer * 2 * LANES + slot] = reader;
    reader = slot;
  }
  firstReader[layer * (INPUTS + LANES) + wire] = reader;
}
