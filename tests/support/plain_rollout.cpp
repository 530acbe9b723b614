#include "tests/support/plain_rollout.h"

namespace kiln::test {

Plain plainRollout(const logic_ca::Wiring& wiring, Boundary boundary, int steps, const Plain& coefficients,
                   const Plain& start, const Plain* fire) {
  const int64_t height = start.shape[2];
  const int64_t width = start.shape[3];
  const int64_t cells = start.shape[1] * height * width;
  const int64_t channels = wiring.channels;
  const auto through = [&](const logic_ca::Wiring::Layer& layer, int kernel, const std::vector<double>& in) {
    std::vector<double> out(layer.width);
    for (int i = 0, gate = kernel * layer.width; i < layer.width; ++i, ++gate) {
      const double* c = &coefficients.values[4 * static_cast<size_t>(layer.firstGate + gate)];
      const double a = in[layer.wires[gate].a];
      const double b = in[layer.wires[gate].b];
      out[i] = c[0] + c[1] * a + c[2] * b + c[3] * a * b;
    }
    return out;
  };
  std::vector<double> states = start.values;
  states.resize((steps + 1) * channels * cells);
  for (int64_t at = 0; at < steps * cells; ++at) {
    const int64_t cell = at % cells;
    double* state = &states[at / cells * channels * cells];
    std::vector<double> values(wiring.updateInputs());
    for (int64_t c = 0; c < channels; ++c) {
      std::vector<double> around;
      for (int j = 0; j < 9; ++j) {
        const int64_t y = cell / width % height + j / 3 - 1;
        const int64_t x = cell % width + j % 3 - 1;
        const bool zero = boundary == Boundary::Zero && (y < 0 || y >= height || x < 0 || x >= width);
        around.push_back(zero ? 0
                              : state[c * cells + (cell / (height * width) * height + (y + height) % height) * width +
                                      (x + width) % width]);
      }
      values[c] = around[4];
      for (int k = 0; k < wiring.kernels; ++k) {
        std::vector<double> seen = around;
        for (const auto& layer : wiring.perceive) seen = through(layer, k, seen);
        for (size_t s = 0; s < seen.size(); ++s)
          values[channels + (c * seen.size() + s) * wiring.kernels + k] = seen[s];
      }
    }
    for (const auto& layer : wiring.update) values = through(layer, 0, values);
    for (int64_t c = 0; c < channels; ++c)
      state[(channels + c) * cells + cell] = !fire || fire->values[at] != 0 ? values[c] : state[c * cells + cell];
  }
  return {{steps + 1, channels, start.shape[1], height, width}, states};
}

}  // namespace kiln::test
