#pragma once

#include <functional>
#include <string>

#include "engine/automata/automaton.h"
#include "engine/base/files.h"

namespace kiln::test {

/// A rule that is not Life-like, written plainly, for making examples. The grid wraps around.
struct ExampleRule {
  /// A neighbour by its channel, and by how far down and to the right it lies.
  using Neighbour = std::function<bool(int channel, int down, int right)>;

  int channels;
  std::function<bool(int channel, const Neighbour& at)> next;

  /// Grids are [cases, height, width, channels].
  [[nodiscard]] Array step(const Array& grids) const;
  [[nodiscard]] Array randomGrids(int cases, int side, uint32_t seed = 1) const;
  [[nodiscard]] Array film(int frames, int side) const;
  /// On how many of all neighbourhoods an automaton's step is another.
  [[nodiscard]] int64_t disagreementsWith(const automata::Automaton& automaton) const;
};

/// "drift" is asymmetric, "xors" is mostly parity, and "two" has two channels.
ExampleRule exampleRule(const std::string& name);
Path writeScratchArray(const std::string& name, const Array& values);

}  // namespace kiln::test
