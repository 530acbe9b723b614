#include "engine/circuit/simulator.h"

#include <algorithm>

#include "engine/cpu/vectorise.h"

namespace kiln {
namespace {

/// Words that go through the whole netlist together.
constexpr int64_t blockWords = 32;

uint64_t inversion(Signal signal) { return (signal & 1U) != 0 ? ~uint64_t{0} : 0; }

/// to |= (bit i + distance of `from`, or 0 outside it) where `mask` ^ `invert` is set.
void addShifted(std::span<uint64_t> to, std::span<const uint64_t> from, int64_t distance,
                std::span<const uint64_t> mask, uint64_t invert) {
  const int64_t count = std::ssize(to);
  const int64_t words = distance >> 6;
  const int64_t bits = distance & 63;
  const auto put = [&](int64_t i, uint64_t low, uint64_t high) {
    to[i] |= (low >> bits | high << 1 << (63 - bits)) & (mask[i] ^ invert);
  };
  for (int64_t i = std::max<int64_t>(0, -words); i < std::min(count, count - words - 1); ++i)
    put(i, from[i + words], from[i + words + 1]);
  if (words < 0 && -words - 1 < count) put(-words - 1, 0, from.front());
  if (words >= 0 && words < count) put(count - words - 1, from.back(), 0);
}

void evaluateGates(const Netlist& netlist, uint64_t* nodes) {
  uint64_t* result = nodes + netlist.firstGate() * blockWords;
  for (const Netlist::Gate& gate : netlist.gates) {
    const uint64_t* a = nodes + gate.a / 2 * blockWords;
    const uint64_t* b = nodes + gate.b / 2 * blockWords;
    const uint64_t invertA = inversion(gate.a);
    const uint64_t invertB = inversion(gate.b);
    const bool isXor = gate.isXor;
#pragma GCC ivdep
    for (int64_t i = 0; i < blockWords; ++i)
      result[i] = isXor ? a[i] ^ b[i] ^ invertA ^ invertB : (a[i] ^ invertA) & (b[i] ^ invertB);
    result += blockWords;
  }
}

}  // namespace

Simulator::Simulator(const Grid& grid) : grid_(grid), edges_(4, grid.cells()), neighbours_(0, 0) {
  for (int64_t row = 0; row < int64_t{grid.batch} * grid.height; ++row) {
    const int64_t first = row * grid.width;
    edges_.set(0, first);
    edges_.set(1, first + grid.width - 1);
    for (int x = 0; row % grid.height == 0 && x < grid.width; ++x) edges_.set(2, first + x);
    for (int x = 0; row % grid.height == grid.height - 1 && x < grid.width; ++x) edges_.set(3, first + x);
  }
}

void Simulator::look(std::span<uint64_t> to, std::span<const uint64_t> from, bool vertical, int direction) const {
  const int64_t distance = int64_t{direction} * (vertical ? grid_.width : 1);
  const auto edge = edges_.plane((vertical ? 2 : 0) + (direction > 0 ? 1 : 0));
  const auto add = cpu::vectorised<addShifted>();
  std::ranges::fill(to, 0);
  add(to, from, distance, edge, ~uint64_t{0});
  if (grid_.boundary == Boundary::Periodic)
    add(to, from, -distance * ((vertical ? grid_.height : grid_.width) - 1), edge, 0);
}

void Simulator::gatherNeighbours(const std::vector<bool>& read, const BitPlanes& state) {
  if (neighbours_.planes() != state.planes() * neighbourhood)
    neighbours_ = BitPlanes(state.planes() * neighbourhood, grid_.cells());
  for (int channel = 0; channel < state.planes(); ++channel) {
    for (int x = 0; x < 3; ++x) {
      const int middle = channel * neighbourhood + 3 + x;
      const auto needed = [&](int plane) -> bool { return read[1 + plane]; };
      if (!needed(middle - 3) && !needed(middle) && !needed(middle + 3)) continue;
      if (x == 1)
        std::ranges::copy(state.plane(channel), neighbours_.plane(middle).begin());
      else
        look(neighbours_.plane(middle), state.plane(channel), false, x - 1);
      for (const int y : {-1, 1}) {
        if (needed(middle + 3 * y)) look(neighbours_.plane(middle + 3 * y), neighbours_.plane(middle), true, y);
      }
    }
  }
}

void Simulator::step(const Netlist& netlist, BitPlanes& state, std::span<const uint64_t> fire) {
  const std::vector<bool> read = netlist.readNodes();
  gatherNeighbours(read, state);
  nodes_.resize(read.size() * blockWords);
  const auto evaluate = cpu::vectorised<evaluateGates>();
  for (int64_t first = 0; first < state.words(); first += blockWords) {
    const int64_t count = std::min(blockWords, state.words() - first);
    for (int input = 0; input < neighbours_.planes(); ++input) {
      if (read[1 + input]) std::copy_n(&neighbours_.plane(input)[first], count, &nodes_[(1 + input) * blockWords]);
    }
    evaluate(netlist, nodes_.data());
    for (int channel = 0; channel < netlist.channels; ++channel) {
      const Signal output = netlist.outputs[channel];
      uint64_t* cells = &state.plane(channel)[first];
      for (int64_t i = 0; i < count; ++i) {
        const uint64_t next = nodes_[output / 2 * blockWords + i] ^ inversion(output);
        cells[i] = fire.empty() ? next : (next & fire[first + i]) | (cells[i] & ~fire[first + i]);
      }
    }
  }
  state.clearPadding();
}

}  // namespace kiln
