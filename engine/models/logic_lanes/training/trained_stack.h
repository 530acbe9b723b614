#pragma once

#include "engine/models/logic_lanes/model/stacks.h"
#include "engine/nn/optimizers.h"
#include "engine/train/settings.h"

namespace kiln::logic_lanes {

/// A stack's parameters, wires and moments on a device.
class TrainedStack {
 public:
  /// The gradient of one iteration, with what rewiring needs.
  struct Gradient {
    Tensor candidates;
    SweepGradients found;
    Tensor parameters;
  };

  TrainedStack(const Stack& first, std::shared_ptr<const Front> front, const TrainSettings& train,
               const Tensor& weightDecay);

  /// The outputs at every place, with each table moved toward its hard one by a share.
  [[nodiscard]] Tensor run(const Tensor& given, const Tensor& hardShare) const;
  /// For `outputs` that came from `run`. The key draws the candidate wires.
  [[nodiscard]] Gradient gradient(const Tensor& outputs, const Tensor& cotangent, const RandomKey& key) const;
  /// One step down `direction`. With `rewires`, idle gates then take candidates that promise more than their own wire.
  [[nodiscard]] std::vector<Update> step(const Gradient& gradient, const Tensor& direction, const Tensor& rate,
                                         bool rewires) const;

  void read(Device& device, Stack& stack) const;
  void write(Device& device, const Stack& stack) const;
  [[nodiscard]] const std::vector<Optimizer::Named>& moments() const { return optimizer_.state(); }

 private:
  SweepShape shape_;
  Variable parameters_;
  Variable wires_;
  AdamW optimizer_;
};

}  // namespace kiln::logic_lanes
