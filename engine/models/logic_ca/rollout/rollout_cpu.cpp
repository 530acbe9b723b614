#include "engine/models/logic_ca/rollout/rollout_cpu.h"

#include <Eigen/Core>

#include <numeric>

#include "engine/base/numbers.h"
#include "engine/models/logic_ca/rollout/rollout.h"
#include "engine/models/logic_ca/rollout/tile_cpu.h"

namespace kiln::logic_ca {
namespace {

/// Fills a row from a plane. Most of a row is one block copy; the lanes where that is wrong are patched.
class RowReader {
 public:
  /// `sourceOf(lane)` is a cell, or -1 for a zero. `shift` is a guess at the usual source minus lane.
  template <class Source>
  RowReader(int lanes, int64_t cells, int64_t shift, const Source& sourceOf)
      : shift_(shift),
        begin_(std::clamp<int64_t>(-shift, 0, lanes)),
        end_(std::clamp<int64_t>(cells - shift, begin_, lanes)) {
    for (int lane = 0; lane < lanes; ++lane) {
      const int source = sourceOf(lane);
      if (source < 0 || source != shift + lane) patches_[patchCount_++] = {lane, source};
    }
  }

  void read(const float* plane, float* row) const {
    if (begin_ < end_) std::copy(plane + (shift_ + begin_), plane + (shift_ + end_), row + begin_);
    for (const Patch& patch : std::span(patches_.data(), patchCount_))
      row[patch.lane] = patch.source < 0 ? 0 : plane[patch.source];
  }

 private:
  struct Patch {
    int lane;
    int source;
  };

  int64_t shift_;
  int64_t begin_;
  int64_t end_;
  int patchCount_ = 0;
  std::array<Patch, maxTileCells> patches_;
};

void writeRow(const float* row, std::span<const int> cells, float* plane) {
  if (cells.back() - cells.front() + 1 == countOf(cells)) {
    std::copy_n(row, cells.size(), plane + cells.front());
  } else {
    for (size_t lane = 0; lane < cells.size(); ++lane) plane[cells[lane]] = row[lane];
  }
}

/// Takes the cells that fire through the circuit, in tiles. They are dealt to one part for each thread, each with its
/// own gradient sums, so results do not depend on which thread takes which part.
class Stepper {
 public:
  Stepper(const RolloutShape& shape, CpuContext& context, const float* fire, bool backward)
      : shape_(shape),
        program_(*shape.wiring),
        kernels_(tileKernels()),
        pool_(context.pool()),
        cells_(shape.grid.cells()),
        gridSize_(cells_ * program_.channels),
        fire_(fire),
        given_(context.input(0)),
        neighbourOf_(context.scratch<int>(neighbourhood * cells_)),
        firing_(context.scratch<int>(cells_)) {
    for (int j = 0; j < neighbourhood; ++j) {
      for (int cell = 0; cell < cells_; ++cell) neighbourOf_[j * cells_ + cell] = shape.grid.neighbour(cell, j);
    }
    std::iota(firing_, firing_ + cells_, 0);
    const int64_t valueRows = backward ? program_.updateInputs + program_.updateRows : program_.valueRows;
    // A tile's activations should stay within the second-level cache.
    constexpr int64_t cacheBytes = 640 << 10;
    tileVectors_ = std::clamp<int64_t>(cacheBytes / (4 * valueRows * kernels_.lanes), 2, maxTileVectors);
    const auto rows = [&](int64_t count) { return context.scratch(count * tileVectors_ * kernels_.lanes); };
    for (int64_t part = std::min<int64_t>(pool_.threads(), ceilDiv(cells_, kernels_.lanes)); part > 0; --part) {
      tiles_.push_back(
          {.program = &program_,
           .coefficients = context.scratch(coefficientCount()),
           .neighbours = rows(int64_t{program_.channels} * neighbourhood),
           .kernelValues = rows(program_.kernelRows),
           .updateValues = rows(valueRows),
           .exchange = backward ? rows(3 * int64_t{program_.widest} + neighbourhood + program_.gradientRows) : nullptr,
           .result = rows(program_.channels),
           .sums = backward ? context.scratch(coefficientCount()) : nullptr});
    }
  }

  void forward(const float* start, float* states) {
    std::copy_n(start, gridSize_, states);
    for (int step = 0; step < shape_.steps; ++step) {
      const float* state = states + step * gridSize_;
      float* next = states + (step + 1) * gridSize_;
      if (fire_) std::copy_n(state, gridSize_, next);
      const auto advance = [&](const Tile& tile, std::span<const int> cells, int vectors) {
        kernels_.forward.at(vectors - 1)(tile);
        for (int64_t channel = 0; channel < program_.channels; ++channel)
          writeRow(tile.result + channel * vectors * kernels_.lanes, cells, next + channel * cells_);
      };
      listFiring(step);
      pool_.forEach(countOf(tiles_), [&](int64_t part, int /*worker*/) {
        if (step == 0) arrangeCoefficients(part);
        forEachTile(part, state, advance);
      });
    }
  }

  struct Gradients {
    const float* direct;  // Of the loss at each state.
    float* states;
    float* coefficients;
    float* neighbours;  // Scratch, [channel, neighbour, cell]: what each cell sends back to each of its neighbours.
  };

  void backward(const float* states, const Gradients& gradients, bool magnitudes) {
    std::copy_n(gradients.direct + shape_.steps * gridSize_, gridSize_, gradients.states + shape_.steps * gridSize_);
    for (int step = shape_.steps - 1; step >= 0; --step) {
      const float* later = gradients.states + (step + 1) * gridSize_;
      const auto retrace = [&](const Tile& tile, std::span<const int> cells, int vectors) {
        const int lanes = vectors * kernels_.lanes;
        const RowReader own(lanes, cells_, cells[0],
                            [&](int lane) { return lane < countOf(cells) ? cells[lane] : -1; });
        for (int64_t channel = 0; channel < program_.channels; ++channel)
          own.read(later + channel * cells_, tile.result + channel * lanes);
        (magnitudes ? kernels_.backwardMagnitudes : kernels_.backward).at(vectors - 1)(tile);
        for (int64_t row = 0; row < int64_t{program_.channels} * neighbourhood; ++row)
          writeRow(tile.neighbours + row * lanes, cells, gradients.neighbours + row * cells_);
      };
      listFiring(step);
      pool_.forEach(countOf(tiles_), [&](int64_t part, int /*worker*/) {
        if (step == shape_.steps - 1) {
          arrangeCoefficients(part);
          std::fill_n(tiles_[part].sums, coefficientCount(), 0.F);
        }
        forEachTile(part, states + step * gridSize_, retrace);
      });
      pool_.forEach(ceilDiv(cells_, maxTileCells),
                    [&](int64_t task, int /*worker*/) { gatherGradient(step, task * maxTileCells, gradients); });
    }
    totalSums(gradients.coefficients);
  }

 private:
  [[nodiscard]] int64_t coefficientCount() const { return int64_t{4} * countOf(program_.gates); }
  [[nodiscard]] int shiftOf(int neighbour) const { return (neighbour / 3 - 1) * shape_.grid.width + neighbour % 3 - 1; }
  [[nodiscard]] bool fires(int step, int64_t cell) const { return !fire_ || fire_[step * cells_ + cell] != 0; }

  /// Swapping a gate's inputs swaps its two middle coefficients.
  static void copyArranged(const float* __restrict from, bool swapped, float* __restrict to) {
    to[0] = from[0];
    to[1] = from[1 + int{swapped}];
    to[2] = from[2 - int{swapped}];
    to[3] = from[3];
  }

  /// Each part makes a copy of its own, which is faster than fetching one from another core.
  void arrangeCoefficients(int64_t part) const {
    float* to = tiles_[part].coefficients;
    for (const TileProgram::Origin& origin : program_.origins) {
      copyArranged(given_ + int64_t{4} * origin.gate, origin.swapped, to);
      to += 4;
    }
  }

  void listFiring(int step) {
    firingCount_ = fire_ ? 0 : cells_;
    for (int cell = 0; fire_ && cell < cells_; ++cell) {
      if (fires(step, cell)) firing_[firingCount_++] = cell;
    }
  }

  /// Calls `body(tile, cells, vectors)` for a part of the firing cells, with their neighbourhoods read from `state`.
  template <class Body>
  void forEachTile(int64_t part, const float* state, const Body& body) const {
    const int64_t total = ceilDiv(firingCount_, kernels_.lanes);
    const int64_t parts = countOf(tiles_);
    const Tile& tile = tiles_[part];
    const int64_t end = total * (part + 1) / parts;
    for (int64_t at = total * part / parts; at < end;) {
      const auto vectors = static_cast<int>(ceilDiv(end - at, ceilDiv(end - at, tileVectors_)));
      const int lanes = vectors * kernels_.lanes;
      const std::span<const int> cells(firing_ + at * kernels_.lanes,
                                       std::min<int64_t>(lanes, firingCount_ - at * kernels_.lanes));
      for (int j = 0; j < neighbourhood; ++j) {
        const RowReader reader(lanes, cells_, cells[0] + shiftOf(j), [&](int lane) {
          return lane < countOf(cells) ? neighbourOf_[j * cells_ + cells[lane]] : -1;
        });
        for (int64_t channel = 0; channel < program_.channels; ++channel)
          reader.read(state + channel * cells_, tile.neighbours + (channel * neighbourhood + j) * lanes);
      }
      body(tile, cells, vectors);
      at += vectors;
    }
  }

  /// Each cell collects what its neighbours sent back, so no two threads add to one place.
  void gatherGradient(int step, int64_t first, const Gradients& gradients) const {
    const auto lanes = static_cast<int>(std::min<int64_t>(maxTileCells, cells_ - first));
    const int64_t base = step * gridSize_ + first;
    for (int64_t at = base; at < base + gridSize_; at += cells_) {
      for (int lane = 0; lane < lanes; ++lane) {
        gradients.states[at + lane] =
            gradients.direct[at + lane] + (fires(step, first + lane) ? 0 : gradients.states[at + gridSize_ + lane]);
      }
    }
    for (int j = 0; j < neighbourhood; ++j) {
      const RowReader reader(lanes, cells_, first + shiftOf(j), [&](int lane) {
        const int sender = neighbourOf_[j * cells_ + first + lane];
        return sender >= 0 && fires(step, sender) ? sender : -1;
      });
      for (int64_t channel = 0; channel < program_.channels; ++channel) {
        std::array<float, maxTileCells> row;
        reader.read(gradients.neighbours + (channel * neighbourhood + 8 - j) * cells_, row.data());
        for (int lane = 0; lane < lanes; ++lane) gradients.states[base + channel * cells_ + lane] += row[lane];
      }
    }
  }

  void totalSums(float* result) const {
    constexpr int64_t gatesPerTask = 256;
    const int64_t gates = countOf(program_.gates);
    pool_.forEach(ceilDiv(gates, gatesPerTask), [&](int64_t task, int /*worker*/) {
      for (int64_t gate = task * gatesPerTask; gate < std::min(gates, (task + 1) * gatesPerTask); ++gate) {
        Eigen::Array4f total = Eigen::Array4f::Zero();
        for (const Tile& tile : tiles_) total += Eigen::Array4f::Map(tile.sums + 4 * gate);
        const TileProgram::Origin& origin = program_.origins[gate];
        copyArranged(total.data(), origin.swapped, result + int64_t{4} * origin.gate);
      }
    });
  }

  RolloutShape shape_;
  TileProgram program_;
  TileKernels kernels_;
  ThreadPool& pool_;
  int64_t cells_;
  int64_t gridSize_;
  const float* fire_;
  const float* given_;
  int* neighbourOf_;  // [neighbour, cell]
  int* firing_;
  int64_t firingCount_ = 0;
  int64_t tileVectors_;
  std::vector<Tile> tiles_;  // One for each part.
};

}  // namespace

void addRolloutKernels(CpuKernels& kernels) {
  kernels.add<Rollout>([](const Rollout& op, CpuContext& context) -> CpuKernel {
    const auto stepper =
        std::make_shared<Stepper>(op.shape(), context, op.shape().asynchronous ? context.input(2) : nullptr, false);
    return [stepper, start = context.input(1), states = context.output()] { stepper->forward(start, states); };
  });
  kernels.add<RolloutGradient>([](const RolloutGradient& op, CpuContext& context) -> CpuKernel {
    const RolloutShape& shape = op.shape();
    const auto stepper =
        std::make_shared<Stepper>(shape, context, shape.asynchronous ? context.input(3) : nullptr, true);
    const Stepper::Gradients gradients{context.input(2), context.output(1), context.output(0),
                                       context.scratch(shape.grid.cells() * shape.wiring->channels * neighbourhood)};
    return [stepper, states = context.input(1), gradients, magnitudes = op.sumsMagnitudes()] {
      stepper->backward(states, gradients, magnitudes);
    };
  });
}

}  // namespace kiln::logic_ca
