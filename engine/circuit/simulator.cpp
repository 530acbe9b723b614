#include "engine/circuit/simulator.h"

#include <algorithm>
#include <memory>
#include <numeric>

#include "engine/base/numbers.h"
#include "engine/cpu/vectorise.h"

namespace kiln {
namespace {

/// Words that go through the whole netlist together.
constexpr int64_t blockWords = 32;
constexpr int noEdge = 4;

uint64_t allOnesIf(bool condition) { return condition ? ~uint64_t{0} : 0; }
uint64_t inversion(Signal signal) { return allOnesIf((signal & 1U) != 0); }

}  // namespace

std::vector<NeighbourShift> neighbourShifts(const Grid& grid, int neighbour) {
  const int64_t dx = neighbour % 3 - 1;
  const int64_t dy = neighbour / 3 - 1;
  const bool periodic = grid.boundary == Boundary::Periodic;
  std::vector<NeighbourShift> shifts;
  for (const bool wrapsX : {false, true}) {
    for (const bool wrapsY : {false, true}) {
      if ((wrapsX && (!periodic || dx == 0)) || (wrapsY && (!periodic || dy == 0))) continue;
      shifts.push_back({dx * (wrapsX ? 1 - grid.width : 1) + dy * (wrapsY ? 1 - grid.height : 1) * grid.width,
                        {dx == 0  ? noEdge
                         : dx < 0 ? 0
                                  : 1,
                         dy == 0  ? noEdge
                         : dy < 0 ? 2
                                  : 3},
                        {wrapsX, wrapsY}});
    }
  }
  return shifts;
}

BitPlanes edgePlanes(const Grid& grid) {
  BitPlanes edges(noEdge + 1, grid.cells());
  for (int64_t row = 0; row < int64_t{grid.batch} * grid.height; ++row) {
    const int64_t first = row * grid.width;
    edges.set(0, first);
    edges.set(1, first + grid.width - 1);
    for (int x = 0; row % grid.height == 0 && x < grid.width; ++x) edges.set(2, first + x);
    for (int x = 0; row % grid.height == grid.height - 1 && x < grid.width; ++x) edges.set(3, first + x);
  }
  return edges;
}

Simulator::Simulator(const Grid& grid, ThreadPool* pool)
    : grid_(grid), pool_(pool), edges_(edgePlanes(grid)), runBlock_(cpu::vectorised<runBlock>()) {
  for (int neighbour = 0; neighbour < neighbourhood; ++neighbour)
    shifts_.at(neighbour) = neighbourShifts(grid, neighbour);
}

// A row is reused once its last reader has run, which keeps a block within the first-level cache.
void Simulator::load(const Netlist& netlist) {
  const std::vector<bool> read = netlist.readNodes();
  readInputs_.clear();
  for (int input = 0; input < netlist.channels * neighbourhood; ++input) {
    if (read[1 + input]) readInputs_.push_back(input);
  }
  std::vector<int> readers(read.size());
  for (const Netlist::Gate& gate : netlist.gates) ++readers[gate.a / 2], ++readers[gate.b / 2];
  for (const Signal output : netlist.outputs) ++readers[output / 2];

  uint32_t rows = netlist.firstGate();
  std::vector<uint32_t> rowOf(rows);
  std::iota(rowOf.begin(), rowOf.end(), 0);
  std::vector<uint32_t> spare;
  operations_.clear();
  for (const Netlist::Gate& gate : netlist.gates) {
    for (const uint32_t node : {gate.a / 2, gate.b / 2}) {
      if (--readers[node] == 0 && node != 0) spare.push_back(rowOf[node]);
    }
    if (spare.empty()) spare.push_back(rows++);
    rowOf.push_back(spare.back());
    spare.pop_back();
    operations_.push_back({rowOf[gate.a / 2] * blockWords, rowOf[gate.b / 2] * blockWords, rowOf.back() * blockWords,
                           inversion(gate.a), inversion(gate.b), gate.isXor});
  }
  outputs_.clear();
  for (const Signal output : netlist.outputs) outputs_.push_back(2 * rowOf[output / 2] | (output & 1U));
  nodes_.assign((rows + 1) * blockWords * (pool_ ? pool_->threads() : 1), 0);  // One more row leaves room to align.
}

void Simulator::evaluateGates(uint64_t* nodes) const {
  for (const Operation& gate : operations_) {
    const uint64_t* a = nodes + gate.a;
    const uint64_t* b = nodes + gate.b;
    uint64_t* result = nodes + gate.result;
    const uint64_t invertA = gate.invertA;
    const uint64_t invertB = gate.invertB;
    if (gate.isXor) {
#pragma GCC ivdep
      for (int64_t i = 0; i < blockWords; ++i) result[i] = a[i] ^ b[i] ^ invertA ^ invertB;
    } else {
#pragma GCC ivdep
      for (int64_t i = 0; i < blockWords; ++i) result[i] = (a[i] ^ invertA) & (b[i] ^ invertB);
    }
  }
}

void Simulator::addShifted(const uint64_t* plane, const NeighbourShift& shift, int64_t first, int64_t count,
                           uint64_t* __restrict to) const {
  const uint64_t* columns = &edges_.plane(shift.edges[0])[first];
  const uint64_t* rows = &edges_.plane(shift.edges[1])[first];
  const uint64_t offColumn = allOnesIf(!shift.wraps[0]);
  const uint64_t offRow = allOnesIf(!shift.wraps[1]);
  const int64_t source = first + (shift.distance >> 6);
  const int64_t bits = shift.distance & 63;
  const auto put = [&](int64_t i, uint64_t low, uint64_t high) {
    to[i] |= (low >> bits | high << 1 << (63 - bits)) & (columns[i] ^ offColumn) & (rows[i] ^ offRow);
  };
  if (source >= 0 && source + count < edges_.words()) {
    for (int64_t i = 0; i < count; ++i) put(i, plane[source + i], plane[source + i + 1]);
  } else if (source + count >= 0 && source < edges_.words()) {
    const auto word = [&](int64_t at) { return at >= 0 && at < edges_.words() ? plane[at] : 0; };
    for (int64_t i = 0; i < count; ++i) put(i, word(source + i), word(source + i + 1));
  }
}

void Simulator::runBlock(const Simulator& self, const Pass& pass, int64_t first, uint64_t* nodes) {
  const int64_t words = self.edges_.words();
  const int64_t count = std::min(blockWords, words - first);
  for (const int input : self.readInputs_) {
    uint64_t* row = std::fill_n(nodes + (1 + input) * blockWords, blockWords, 0) - blockWords;
    for (const NeighbourShift& shift : self.shifts_[input % neighbourhood])
      self.addShifted(pass.from + input / neighbourhood * words, shift, first, count, row);
  }
  self.evaluateGates(nodes);
  for (int64_t channel = 0, at = first; channel < std::ssize(self.outputs_); ++channel, at += words) {
    const Signal output = self.outputs_[channel];
    for (int64_t i = 0; i < count; ++i) {
      const uint64_t next = nodes[output / 2 * blockWords + i] ^ inversion(output);
      pass.to[at + i] = pass.fire ? (next & pass.fire[first + i]) | (pass.from[at + i] & ~pass.fire[first + i]) : next;
    }
    if (const int64_t spare = 64 * (first + count) - self.grid_.cells(); spare > 0)
      pass.to[at + count - 1] &= ~uint64_t{0} >> spare;
  }
}

void Simulator::advance(const uint64_t* from, uint64_t* to, const uint64_t* fire) {
  constexpr int64_t taskWords = 32 * blockWords;
  const auto runTask = [&](int64_t task, int worker) {
    size_t room = nodes_.size() / (pool_ ? pool_->threads() : 1);
    void* nodes = &nodes_[worker * room];
    std::align(64, 8, nodes, room);
    for (int64_t first = task * taskWords; first < std::min(edges_.words(), (task + 1) * taskWords);
         first += blockWords) {
      runBlock_(*this, {from, to, fire}, first, static_cast<uint64_t*>(nodes));
    }
  };
  const int64_t tasks = ceilDiv(edges_.words(), taskWords);
  if (pool_) pool_->forEach(tasks, runTask);
  for (int64_t task = 0; !pool_ && task < tasks; ++task) runTask(task, 0);
}

void Simulator::step(BitPlanes& state, std::span<const uint64_t> fire) {
  if (next_.planes() != state.planes()) next_ = BitPlanes(state.planes(), state.cells());
  advance(state.plane(0).data(), next_.plane(0).data(), fire.empty() ? nullptr : fire.data());
  std::swap(state, next_);
}

}  // namespace kiln
