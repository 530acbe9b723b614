#pragma once

#include "engine/models/neural_ca/model/rule.h"
#include "engine/models/neural_ca/model/settings.h"
#include "engine/models/neural_ca/training/soap.h"
#include "engine/train/settings.h"

namespace kiln::neural_ca {

/// The weights on a device, with their optimizer.
class Learner {
 public:
  Learner(Device& device, const ModelSettings& model, const TrainSettings& train);

  [[nodiscard]] Weights<Tensor> weights() const;
  [[nodiscard]] Weights<Array> read();
  void write(const Weights<Array>& weights);

  /// The gradient of each layer, with its biases as the last row.
  [[nodiscard]] std::vector<Tensor> gradients(const Tensor& loss) const;
  /// A program that descends these gradients, and gives the outputs.
  [[nodiscard]] Program compileStep(const std::vector<Tensor>& gradients, const std::vector<Tensor>& outputs);
  void step(Program& program, int iteration, double rate, double weightDecay);

  /// The weights and the optimizer.
  [[nodiscard]] TensorFile state();
  void loadState(const TensorFile& state);

 private:
  [[nodiscard]] std::vector<Optimizer::Named> variables() const;
  [[nodiscard]] Tensor limited(const Tensor& gradient) const;

  Device& device_;
  TrainSettings train_;
  int preconditionEvery_;
  std::vector<Variable> layers_;
  std::vector<Soap> optimizers_;
  Variable count_{Array({DType::F32, {}})};
  Input rate_{Shape{}};
  Input weightDecay_{Shape{}};
};

}  // namespace kiln::neural_ca
