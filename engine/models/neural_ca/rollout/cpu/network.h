#pragma once

#include <vector>

#include "engine/cpu/product.h"
#include "engine/models/neural_ca/rollout/rollout.h"

namespace kiln::neural_ca {

/// Rows that start on cache lines, and an odd number of lines apart, so that a column does not crowd a few cache sets.
class Rows {
 public:
  Rows(int rows, int columns);

  /// From rows without gaps.
  void load(const float* values);
  void clear();
  [[nodiscard]] float* row(int index) { return lines_.front().values + index * stride_; }
  [[nodiscard]] const float* row(int index) const { return lines_.front().values + index * stride_; }
  [[nodiscard]] cpu::Product::Matrix<float> written() { return {row(0), stride_}; }
  [[nodiscard]] cpu::Product::Matrix<const float> read() const { return {row(0), stride_}; }
  /// Adds them to rows without gaps.
  void addTo(float* values) const;

 private:
  struct alignas(64) Line {
    float values[widthUnit];
  };

  int rows_;
  int columns_;
  int64_t stride_;
  std::vector<Line> lines_;
};

/// The two layers of a rollout, or their gradients.
struct Layers {
  explicit Layers(const RolloutShape& shape)
      : hidden(shape.inputs() + 1, shape.hidden), output(shape.hidden + 1, shape.channels) {}

  Rows hidden;
  Rows output;
};

/// The weights that the way back needs.
struct ReverseLayers {
  explicit ReverseLayers(const RolloutShape& shape)
      : hidden(shape.inputs() + 1, shape.hidden),
        hiddenTransposed(shape.hidden, shape.inputs()),
        outputTransposed(shape.channels, shape.hidden) {}

  Rows hidden;
  Rows hiddenTransposed;
  Rows outputTransposed;
};

/// Takes a block of cells through the two layers, and back. One thread may use it.
class Network {
 public:
  static constexpr int blockCells = 48;

  explicit Network(const RolloutShape& shape);

  /// What a cell of the block perceives. `backward` replaces it by its gradient.
  [[nodiscard]] float* perceived(int cell) { return perceived_.row(cell); }
  /// The update of a cell of the block, or for `backward` its gradient.
  [[nodiscard]] float* update(int cell) { return updates_.row(cell); }

  void forward(const Layers& layers, int cells);
  /// Adds the gradients of the layers to `sums`.
  void backward(const ReverseLayers& layers, int cells, Layers& sums);

 private:
  void computeHidden(const Rows& layer, int rows);

  int inputs_;
  int units_;
  int channels_;
  Rows perceived_;
  Rows hidden_;
  Rows updates_;
  cpu::Multiply multiply_ = cpu::multiplier();
};

}  // namespace kiln::neural_ca
