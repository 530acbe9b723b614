#pragma once

#include <array>

#include "engine/automata/state.h"
#include "engine/tensor/ops.h"

/// Growing neural cellular automata (Mordvintsev, Randazzo, Niklasson and Levin, 2020).
namespace kiln::neural_ca {

/// What a cell reads of each channel: its own value and two Sobel gradients, or all nine cells, row by row.
enum class Perception : uint8_t { Sobel, Neighbours };

inline constexpr int alphaChannel = 3;
/// A cell is alive while it or a neighbour is mature, which is to have an alpha above this.
inline constexpr float matureAlpha = 0.1F;

/// All that decides a step, but for the weights.
struct Dynamics {
  Perception perception = Perception::Sobel;
  Boundary boundary = Boundary::Zero;
  bool cellsDie = true;  ///< Whether cells become 0 that are not alive both before and after a step.

  [[nodiscard]] int filters() const { return perception == Perception::Sobel ? 3 : 9; }
};

/// As in a model file: hidden.weight [filters × channels, hidden], where filter f of channel c is row
/// filters × c + f; hidden.bias; output.weight [hidden, channels]; and output.bias.
template <class T>
using Weights = std::array<T, 4>;

/// The states some steps after `start`, both [batch, height, width, channels]. The cells that are 1 in
/// `fire` [most steps, batch, height, width] update. `steps` is a scalar integer.
/// Only a differentiable rollout keeps each step's state.
Tensor rollout(const Dynamics& dynamics, const Weights<Tensor>& weights, const Tensor& start, const Tensor& fire,
               const Tensor& steps, bool differentiable);

/// The kernels need channels and hidden units in multiples of this. `rollout` pads them with zeros.
inline constexpr int widthUnit = 16;

/// The sizes of a rollout as the kernels see it.
struct RolloutShape {
  Dynamics dynamics;
  Grid grid;
  int channels;
  int hidden;
  int mostSteps;
  bool keepsTape;

  [[nodiscard]] int inputs() const { return dynamics.filters() * channels; }
  [[nodiscard]] int cellsOfAGrid() const { return grid.height * grid.width; }
  /// The biases are the last row of each layer. The hidden layer's rows are in the order of the filters.
  [[nodiscard]] Shape hiddenLayer() const { return {inputs() + 1, hidden}; }
  [[nodiscard]] Shape outputLayer() const { return {hidden + 1, channels}; }
  [[nodiscard]] Shape states() const { return {grid.batch, grid.height, grid.width, channels}; }
};

/// (hidden layer, output layer, start, fire, steps) to the end, a tape and marks. What the last two hold is up to the
/// back end. They have a state, and an integer for each cell and two for each grid, for each step that is kept.
class Rollout final : public Op {
 public:
  explicit Rollout(const RolloutShape& shape) : shape_(shape) {}

  [[nodiscard]] const RolloutShape& shape() const { return shape_; }
  [[nodiscard]] std::string name() const override { return "neuralRollout"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;
  [[nodiscard]] Gradients vjp(const Backward& pass) const override;

 private:
  RolloutShape shape_;
};

/// Gives the gradients of the hidden layer, the output layer and the start. It computes the hidden units again.
class RolloutGradient final : public Op {
 public:
  /// The places of its inputs.
  struct In {
    static constexpr int hiddenLayer = 0;
    static constexpr int hiddenTransposed = 1;  ///< Without the biases, as is the next.
    static constexpr int outputTransposed = 2;
    static constexpr int steps = 3;
    static constexpr int end = 4;
    static constexpr int tape = 5;
    static constexpr int marks = 6;
    static constexpr int cotangent = 7;
  };

  explicit RolloutGradient(const RolloutShape& shape) : shape_(shape) {}

  [[nodiscard]] const RolloutShape& shape() const { return shape_; }
  [[nodiscard]] std::string name() const override { return "neuralRolloutGradient"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;

 private:
  RolloutShape shape_;
};

}  // namespace kiln::neural_ca
