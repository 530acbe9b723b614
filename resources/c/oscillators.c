// Takes x one step through one block of LinOSS, and returns the weights of what follows.
// `motion` holds the oscillators' velocities and then their positions. `work` has room for 3 hidden + lanes floats.
static const float *kiln_block(const float *weights, float *x, int hidden, int lanes, float *motion, float *work) {
  float *const u = work;
  float *const v = u + hidden;
  float *const gate = v + hidden;
  float *const force = gate + hidden;
  float *const positions = motion + lanes;

  const float *const mean = weights;
  const float *const scale = mean + hidden;
  for (int i = 0; i < hidden; ++i) u[i] = (x[i] - mean[i]) * scale[i];

  const float *const retention = kiln_linear(scale + hidden, u, hidden, force, lanes, 0);
  const float *const stiffness = retention + lanes;
  for (int i = 0; i < lanes; ++i) {
    motion[i] = retention[i] * motion[i] + (force[i] - stiffness[i] * positions[i]);
    positions[i] += motion[i];
  }

  const float *const skip = kiln_linear(stiffness + lanes, positions, lanes, v, hidden, 0);
  for (int i = 0; i < hidden; ++i) v[i] = kiln_gelu(v[i] + skip[i] * u[i]);

  weights = kiln_linear(skip + hidden, v, hidden, u, hidden, 1);
  weights = kiln_linear(weights, v, hidden, gate, hidden, 1);
  for (int i = 0; i < hidden; ++i) x[i] += u[i] * kiln_sigmoid(gate[i]);
  return weights;
}
