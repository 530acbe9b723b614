// A signal is twice a node's number, plus 1 if it is inverted. Node 0 is false, the inputs follow, and then the gates.
static int kiln_signal(uint32_t signal) { return kiln_nodes[signal / 2] ^ (int)(signal % 2); }

// Each gate of kiln_netlist is three numbers: 1 for XOR or 0 for AND, and two signals. The outputs' signals follow.
static void kiln_run(const kiln_value *values, int steps) {
  kiln_flatten(values, steps, kiln_features);
  for (int i = 0; i < KILN_STEPS * KILN_FEATURES; ++i) kiln_nodes[1 + i] = kiln_features[i] > 0;
  int at = 0;
  for (int node = KILN_FIRST_GATE; node < (int)sizeof kiln_nodes; ++node, at += 3) {
    const int a = kiln_signal(kiln_netlist[at + 1]);
    const int b = kiln_signal(kiln_netlist[at + 2]);
    kiln_nodes[node] = (uint8_t)(kiln_netlist[at] ? a ^ b : a & b);
  }
  for (int group = 0; group < KILN_ANSWERS; ++group) {
    int sum = 0;
    for (int i = 0; i < KILN_GROUP_SIZE; ++i) sum += kiln_signal(kiln_netlist[at++]);
    kiln_outputs[group] = kiln_group_output((float)sum, KILN_GROUP_SIZE, (float)KILN_TEMPERATURE);
  }
}
