#pragma once

#include "engine/automata/goal.h"
#include "engine/compile/device.h"
#include "engine/models/neural_ca/rollout/rollout.h"

namespace kiln::neural_ca {

/// The goal's picture, [height, width, 4].
Tensor targetPicture(const automata::Goal& goal);

/// Each grid's mean squared error over red, green, blue and alpha, in all cells.
Tensor pictureLosses(const Tensor& states, const Tensor& target);

/// Grows a picture from seeds on the device, with firing that training has not seen.
class Judge {
 public:
  Judge(Device& device, const automata::Goal& goal, const Dynamics& dynamics, const Weights<Tensor>& weights,
        uint32_t seed);

  /// loss_grown, and as far as the behaviour asks, loss_stayed and loss_healed.
  [[nodiscard]] static std::vector<std::string> columns(const automata::TaskSettings& task);
  /// The mean loss for each column.
  [[nodiscard]] std::vector<double> losses(int iteration);

 private:
  double lossAfter(int steps, int hole);

  Device& device_;
  automata::Settings settings_;
  Array seeds_;
  Variable states_;
  int draws_ = 0;
  Input draw_{{}, DType::I32};
  Input steps_{{}, DType::I32};
  Input hole_{{}, DType::I32};
  Program program_;
};

}  // namespace kiln::neural_ca
