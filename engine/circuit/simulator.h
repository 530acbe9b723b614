#pragma once

#include "engine/circuit/bit_planes.h"
#include "engine/circuit/netlist.h"

namespace kiln {

/// Runs hard automata on one grid shape, a cell per bit. Cells are packed without gaps, so narrow grids waste nothing.
class Simulator {
 public:
  explicit Simulator(const Grid& grid);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  /// Advances the state, which has a plane for each channel. With a fire mask, only its cells change.
  void step(const Netlist& netlist, BitPlanes& state, std::span<const uint64_t> fire = {});

 private:
  /// Gives each cell the bit of the cell one to the left or right, or one up or down.
  void look(std::span<uint64_t> to, std::span<const uint64_t> from, bool vertical, int direction) const;
  void gatherNeighbours(const std::vector<bool>& read, const BitPlanes& state);

  Grid grid_;
  BitPlanes edges_;       // The cells of the first and last column, and of the first and last row.
  BitPlanes neighbours_;  // [channel, neighbour]
  std::vector<uint64_t> nodes_;
};

}  // namespace kiln
