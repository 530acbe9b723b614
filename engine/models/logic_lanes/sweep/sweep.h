#pragma once

#include <memory>

#include "engine/models/logic_lanes/sweep/front.h"
#include "engine/tensor/graph.h"
#include "engine/tensor/tensor.h"

namespace kiln::logic_lanes {

/// Layers of gates of one width, but for the last. A wire below `inputs()` reads that input, and wire `inputs() + j`
/// reads gate j of the layer before.
struct StackShape {
  int given;         ///< The first inputs, which come from outside.
  bool isRecurrent;  ///< Then the other inputs are the rounded outputs of the cell's two parents, or zeros.
  int layers;
  int lanes;
  int outputs;  ///< The gates of the last layer. At most `lanes`.

  [[nodiscard]] int inputs() const { return given + (isRecurrent ? 2 * outputs : 0); }
  [[nodiscard]] int gates() const { return (layers - 1) * lanes + outputs; }
  [[nodiscard]] int widthOf(int layer) const { return layer + 1 < layers ? lanes : outputs; }

  bool operator==(const StackShape&) const = default;
};

struct SweepShape {
  StackShape stack;
  std::shared_ptr<const Front> front;

  /// Places between two of these do not depend on each other.
  [[nodiscard]] std::vector<int> stageStarts() const;
};

/// Runs a stack of soft gates once on every place of a front. The wires are data, so they can change between runs.
/// (coefficients [gates, 4], wires [2, gates], given [given, places]) to [outputs, places].
class Sweep final : public Op {
 public:
  explicit Sweep(SweepShape shape) : shape_(std::move(shape)) {}

  [[nodiscard]] const SweepShape& shape() const { return shape_; }
  [[nodiscard]] std::string name() const override { return "sweep"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;

 private:
  SweepShape shape_;
};

/// What `SweepGradient` adds up over the places for each gate. Here δ is the gradient at the gate's output, a and b are
/// its inputs, and s is the value of its candidate wire. The first four are the gradient of its coefficients.
namespace sums {
inline constexpr int coefficients = 0;  ///< δ, δa, δb, δab
inline constexpr int candidate = 4;     ///< δs, δas
inline constexpr int magnitude = 6;     ///< |δ| (1 + a) (1 + b): the first four, had nothing cancelled.
inline constexpr int count = 8;         ///< The last is 0.
}  // namespace sums

/// (a sweep's three inputs, its outputs, their direct gradient, candidate wires [gates]) to the sums [gates, 8] and the
/// gradient at the inputs [inputs, places]. The gradient passes straight through the rounding of a parent's outputs,
/// and the whole gradient at an output is clipped to ±1.
class SweepGradient final : public Op {
 public:
  explicit SweepGradient(SweepShape shape) : shape_(std::move(shape)) {}

  [[nodiscard]] const SweepShape& shape() const { return shape_; }
  [[nodiscard]] std::string name() const override { return "sweepGradient"; }
  [[nodiscard]] std::vector<TensorType> infer(const std::vector<TensorType>& inputs) const override;

 private:
  SweepShape shape_;
};

struct SweepGradients {
  Tensor sums;
  Tensor inputs;
};

/// For `outputs` that came from a `Sweep`.
SweepGradients sweepGradients(const Tensor& outputs, const Tensor& cotangent, const Tensor& candidates);

}  // namespace kiln::logic_lanes
