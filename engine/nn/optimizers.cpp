#include "engine/nn/optimizers.h"

#include <fmt/format.h>

#include <cmath>

#include "engine/base/error.h"
#include "engine/tensor/graph.h"

namespace kiln {

Optimizer::Optimizer(std::vector<Variable> parameters)
    : parameters_(std::move(parameters)), state_{{"steps", Variable(Array::ofInts({}, {0}))}} {}

std::vector<Variable> Optimizer::addMoments(const std::string& name) {
  std::vector<Variable> moments;
  for (const Variable& parameter : parameters_) {
    state_.push_back({fmt::format("{}.{}", name, moments.size()), Variable(Array(parameter.type()))});
    moments.push_back(state_.back().variable);
  }
  return moments;
}

std::vector<Tensor> Optimizer::gradients(const Tensor& loss) const {
  return grad(loss, std::vector<Tensor>(parameters_.begin(), parameters_.end()));
}

std::vector<Update> Optimizer::apply(const std::vector<Tensor>& gradients, const Tensor& rate) const {
  if (gradients.size() != parameters_.size()) {
    throw Error(fmt::format("Optimizer: {} gradients for {} parameters", gradients.size(), parameters_.size()));
  }
  std::vector<Update> updates{{stepCount(), stepCount() + 1}};
  for (size_t i = 0; i < parameters_.size(); ++i) {
    if (gradients[i].type() != parameters_[i].type())
      failOp("Optimizer", {parameters_[i], gradients[i]}, "a gradient must match its parameter");
    step(i, parameters_[i], gradients[i], rate, updates);
  }
  return updates;
}

Sgd::Sgd(std::vector<Variable> parameters, double momentum) : Optimizer(std::move(parameters)), momentum_(momentum) {
  if (momentum != 0) velocities_ = addMoments("velocity");
}

void Sgd::step(size_t index, const Variable& parameter, const Tensor& gradient, const Tensor& rate,
               std::vector<Update>& updates) const {
  Tensor velocity = gradient;
  if (momentum_ != 0) {
    velocity = momentum_ * velocities_[index] + gradient;
    updates.push_back({velocities_[index], velocity});
  }
  updates.push_back({parameter, parameter - rate * velocity});
}

AdamW::AdamW(std::vector<Variable> parameters, Tensor weightDecay, const AdamOptions& options)
    : Optimizer(std::move(parameters)),
      weightDecay_(std::move(weightDecay)),
      options_(options),
      means_(addMoments("mean")),
      squares_(addMoments("square")) {}

void AdamW::step(size_t index, const Variable& parameter, const Tensor& gradient, const Tensor& rate,
                 std::vector<Update>& updates) const {
  // 1 / (1 - beta^steps), in a form that keeps its precision when beta is close to 1.
  const auto unbias = [&](double beta) { return -1 / expm1((stepCount() + 1) * std::log(beta)); };
  const Tensor mean = options_.beta1 * means_[index] + (1 - options_.beta1) * gradient;
  const Tensor meanSquare = options_.beta2 * squares_[index] + (1 - options_.beta2) * square(gradient);
  const Tensor direction =
      mean * unbias(options_.beta1) / (sqrt(meanSquare * unbias(options_.beta2)) + options_.epsilon);
  updates.push_back({means_[index], mean});
  updates.push_back({squares_[index], meanSquare});
  updates.push_back({parameter, parameter - rate * (direction + weightDecay_ * parameter)});
}

Tensor globalNorm(const std::vector<Tensor>& tensors) {
  Tensor total = 0.0;
  for (const Tensor& tensor : tensors) total = total + sum(square(tensor));
  return sqrt(total);
}

std::vector<Tensor> clipByValue(std::vector<Tensor> gradients, const Tensor& limit) {
  for (Tensor& gradient : gradients) gradient = clip(gradient, -limit, limit);
  return gradients;
}

std::vector<Tensor> clipByNorm(std::vector<Tensor> gradients, const Tensor& limit) {
  const Tensor norm = globalNorm(gradients);
  const Tensor scale = where(norm > limit, limit / norm, 1);
  for (Tensor& gradient : gradients) gradient = gradient * scale;
  return gradients;
}

}  // namespace kiln
