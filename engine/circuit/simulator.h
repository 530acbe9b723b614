#pragma once

#include "engine/base/thread_pool.h"
#include "engine/circuit/bit_planes.h"
#include "engine/circuit/netlist.h"

namespace kiln {

/// Cells are packed without gaps, so a neighbour's plane is the plane itself shifted: by one distance for most cells,
/// and by others for cells that wrap around an edge. Each of these is one shift and the cells that it holds for.
struct NeighbourShift {
  int64_t distance;
  std::array<int, 2> edges;   ///< Two planes of `edgePlanes`.
  std::array<bool, 2> wraps;  ///< Whether it is for the cells on that edge, or for those off it.
};

std::vector<NeighbourShift> neighbourShifts(const Grid& grid, int neighbour);
/// The cells of the first and last column, of the first and last row, and none.
BitPlanes edgePlanes(const Grid& grid);

/// Runs hard automata on one grid shape, a cell per bit, on the CPU.
class Simulator {
 public:
  explicit Simulator(const Grid& grid, ThreadPool* pool = nullptr);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  void load(const Netlist& netlist);
  /// Advances the state, which has a plane for each channel. With a fire mask, only its cells change.
  void step(BitPlanes& state, std::span<const uint64_t> fire = {});
  /// The same between two different sets of planes. It allocates nothing.
  void advance(const uint64_t* from, uint64_t* to, const uint64_t* fire);

 private:
  struct Pass {
    const uint64_t* from;
    uint64_t* to;
    const uint64_t* fire;
  };

  /// A gate as rows of a block. It may write over its own inputs.
  struct Operation {
    int64_t a, b, result;
    uint64_t invertA, invertB;
    bool isXor;
  };

  void evaluateGates(uint64_t* nodes) const;
  static void runBlock(const Simulator& self, const Pass& pass, int64_t first, uint64_t* nodes);
  void addShifted(const uint64_t* plane, const NeighbourShift& shift, int64_t first, int64_t count, uint64_t* to) const;

  Grid grid_;
  ThreadPool* pool_;
  BitPlanes edges_;
  std::array<std::vector<NeighbourShift>, neighbourhood> shifts_;
  std::vector<Operation> operations_;
  std::vector<Signal> outputs_;  // With rows for nodes.
  std::vector<int> readInputs_;
  std::vector<uint64_t> nodes_;  // For each worker.
  BitPlanes next_{0, 0};
  void (*runBlock_)(const Simulator&, const Pass&, int64_t, uint64_t*);
};

}  // namespace kiln
