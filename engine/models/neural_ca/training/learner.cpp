#include "engine/models/neural_ca/training/learner.h"

#include <algorithm>
#include <cmath>

namespace kiln::neural_ca {
namespace {

/// Glorot's uniform weights, and biases of 0.
Array freshHiddenLayer(int inputs, int units, uint32_t seed) {
  Random random(seed);
  const auto limit = static_cast<float>(std::sqrt(6.0 / (inputs + units)));
  Array layer({DType::F32, {inputs + 1, units}});
  for (float& weight : layer.floats().first(static_cast<size_t>(inputs) * units))
    weight = random.uniform(-limit, limit);
  return layer;
}

Tensor weightsOf(const Tensor& layer) { return slice(layer, 0, 0, -1); }
Tensor biasesOf(const Tensor& layer) { return slice(layer, 0, -1); }

}  // namespace

Learner::Learner(Device& device, const ModelSettings& model, const TrainSettings& train)
    : device_(device),
      train_(train),
      preconditionEvery_(model.preconditionEvery),
      layers_{
          Variable(freshHiddenLayer(Dynamics{model.perception}.filters() * model.channels, model.hidden, train.seed)),
          Variable(Array({DType::F32, {model.hidden + 1, model.channels}}))} {
  for (const Variable& layer : layers_)
    optimizers_.emplace_back(layer, AdamOptions{train.beta1, train.beta2}, preconditionEvery_ > 0);
}

Weights<Tensor> Learner::weights() const {
  return {weightsOf(layers_[0]), squeeze(biasesOf(layers_[0]), 0), weightsOf(layers_[1]),
          squeeze(biasesOf(layers_[1]), 0)};
}

Weights<Array> Learner::read() {
  Weights<Array> found;
  for (size_t i = 0; i < layers_.size(); ++i) {
    const Array layer = device_.read(layers_[i]);
    const std::span<const float> values = layer.floats();
    const int64_t columns = layer.shape()[1];
    found.at(2 * i) = Array({layer.shape()[0] - 1, columns}, {values.begin(), values.end() - columns});
    found.at(2 * i + 1) = Array({columns}, {values.end() - columns, values.end()});
  }
  return found;
}

void Learner::write(const Weights<Array>& weights) {
  for (size_t i = 0; i < layers_.size(); ++i) {
    Array layer(layers_[i].type());
    const auto biases = std::ranges::copy(weights.at(2 * i).floats(), layer.floats().begin()).out;
    std::ranges::copy(weights.at(2 * i + 1).floats(), biases);
    device_.write(layers_[i], layer);
  }
}

std::vector<Tensor> Learner::gradients(const Tensor& loss) const { return grad(loss, {layers_[0], layers_[1]}); }

// Weights and biases are normalised apart, as published. A gradient that has overflowed counts as 0.
Tensor Learner::limited(const Tensor& gradient) const {
  const auto limit = [this](const Tensor& part) {
    const Tensor norm = globalNorm({part});
    return where(isFinite(norm),
                 train_.normaliseGradient ? part / (norm + 1e-8) : clip(part, -train_.clip, train_.clip), 0.0);
  };
  return concatenate({limit(weightsOf(gradient)), limit(biasesOf(gradient))});
}

Program Learner::compileStep(const std::vector<Tensor>& gradients, const std::vector<Tensor>& outputs) {
  const Tensor count = count_ + 1;
  std::vector<Update> updates{{count_, count}};
  for (size_t i = 0; i < layers_.size(); ++i)
    std::ranges::move(optimizers_[i].step(limited(gradients[i]), rate_, weightDecay_, count),
                      std::back_inserter(updates));
  return device_.compile(outputs, updates);
}

void Learner::step(Program& program, int iteration, double rate, double weightDecay) {
  program.set(rate_, rate);
  program.set(weightDecay_, weightDecay);
  program.run();
  if (preconditionEvery_ == 0 || (iteration != 2 && iteration % preconditionEvery_ != 0)) return;
  for (const Soap& optimizer : optimizers_) optimizer.refreshAxes(device_);
}

std::vector<Optimizer::Named> Learner::variables() const {
  std::vector<Optimizer::Named> all{{"count", count_}};
  for (size_t i = 0; i < layers_.size(); ++i) {
    const std::string layer = i == 0 ? "hidden." : "output.";
    all.push_back({layer + "layer", layers_[i]});
    for (const auto& [name, variable] : optimizers_[i].state()) all.push_back({layer + name, variable});
  }
  return all;
}

TensorFile Learner::state() {
  TensorFile file;
  for (const auto& [name, variable] : variables()) file.tensors[name] = StoredTensor::of(device_.read(variable));
  return file;
}

void Learner::loadState(const TensorFile& state) {
  for (const auto& [name, variable] : variables()) device_.write(variable, state.array(name, variable.type()));
}

}  // namespace kiln::neural_ca
