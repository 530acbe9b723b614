#include "tests/support/example_rules.h"

#include "engine/io/npy.h"
#include "tests/support/devices.h"
#include "tests/support/suite.h"

namespace kiln::test {

Array ExampleRule::step(const Array& grids) const {
  const int64_t height = grids.shape()[1];
  const int64_t width = grids.shape()[2];
  Array after(grids.type());
  for (int64_t index = 0; index < grids.size(); ++index) {
    const int64_t cell = index / channels;
    const Neighbour at = [&](int channel, int down, int right) {
      const int64_t y = (cell / width % height + down + height) % height;
      const int64_t x = (cell % width + right + width) % width;
      return grids.at(((cell / width / height * height + y) * width + x) * channels + channel) != 0;
    };
    after.floats()[index] = next(static_cast<int>(index % channels), at) ? 1 : 0;
  }
  return after;
}

Array ExampleRule::randomGrids(int cases, int side, uint32_t seed) const {
  Array grids({DType::F32, {cases, side, side, channels}});
  Random random(seed);
  for (float& bit : grids.floats()) bit = static_cast<float>(random.below(2));
  return grids;
}

Array ExampleRule::film(int frames, int side) const {
  std::vector<float> values;
  Array frame = randomGrids(1, side);
  for (int index = 0; index < frames; ++index) {
    values.insert(values.end(), frame.floats().begin(), frame.floats().end());
    frame = step(frame);
  }
  return {{frames, side, side, channels}, values};
}

int64_t ExampleRule::disagreementsWith(const automata::Automaton& automaton) const {
  const int64_t boards = int64_t{1} << (9 * channels);
  Array start({DType::F32, {automaton.channels(), boards, 3, 3}});
  for (int64_t at = 0; at < channels * boards * 9; ++at)
    start.floats()[at] = static_cast<float>(at / 9 % boards >> (at / 9 / boards * 9 + at % 9) & 1);
  const Array end = automaton.run(sharedDevice("cpu"), start, {1});
  int64_t wrong = 0;
  for (int64_t board = 0; board < boards; ++board) {
    const Neighbour at = [&](int channel, int down, int right) {
      return (board >> (9 * channel + 3 * down + right + 4) & 1) != 0;
    };
    for (int channel = 0; channel < channels; ++channel)
      wrong += next(channel, at) != (end.at((channel * boards + board) * 9 + 4) != 0) ? 1 : 0;
  }
  return wrong;
}

ExampleRule exampleRule(const std::string& name) {
  using Neighbour = ExampleRule::Neighbour;
  const auto drift = [](int /*channel*/, const Neighbour& at) {
    return (at(0, -1, -1) && at(0, -1, 0)) || (at(0, 0, 1) && !at(0, 1, 0)) ||
           (at(0, 0, -1) && !at(0, 0, 0) && at(0, 1, 1));
  };
  const auto xors = [](int /*channel*/, const Neighbour& at) {
    return (at(0, -1, 0) != at(0, 0, -1)) != ((at(0, 0, 0) && at(0, 1, 1)) != at(0, 0, 1));
  };
  const auto two = [](int channel, const Neighbour& at) {
    if (channel == 0) return at(1, 0, 0) != (at(0, -1, 0) || at(0, 0, 1));
    return (at(0, 0, 0) && !at(1, 0, -1)) || (at(1, 1, 0) && at(0, 0, -1));
  };
  return std::map<std::string, ExampleRule>{{"drift", {1, drift}}, {"xors", {1, xors}}, {"two", {2, two}}}.at(name);
}

Path writeScratchArray(const std::string& name, const Array& values) {
  Path file = scratchFolder() / name;
  writeNpy(file, StoredTensor::of(values));
  return file;
}

}  // namespace kiln::test
