#include "engine/nn/modules.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "engine/base/error.h"
#include "engine/tensor/graph.h"

namespace kiln {
namespace {

Variable filled(int64_t count, float value) {
  return Variable(Array({count}, std::vector<float>(elementCount({count}), value)));
}

Variable uniformFor(int64_t inputs, const Shape& shape, Random& random) {
  Array values({DType::F32, shape});
  const float bound = 1 / std::sqrt(static_cast<float>(std::max<int64_t>(inputs, 1)));
  for (float& value : values.floats()) value = random.uniform(-bound, bound);
  return Variable(std::move(values));
}

void requireWidth(std::string_view module, const Tensor& x, int64_t width) {
  if (x.rank() == 0 || x.size(-1) != width)
    failOp(module, {x}, fmt::format("the last axis must have length {}", width));
}

}  // namespace

std::vector<Variable> Module::parameters() const {
  std::vector<Variable> found;
  visit([&](const std::string& /*name*/, const Variable& variable, Role role) {
    if (role == Role::Parameter) found.push_back(variable);
  });
  return found;
}

void Module::visitAs(const std::string& prefix, const Visitor& visitor) const {
  visit([&](const std::string& name, const Variable& variable, Role role) {
    visitor(prefix + "." + name, variable, role);
  });
}

Linear::Linear(int64_t inputs, int64_t outputs, Random& random)
    : weight(uniformFor(inputs, {inputs, outputs}, random)), bias(uniformFor(inputs, {outputs}, random)) {}

Tensor Linear::operator()(const Tensor& x, Pass& /*pass*/) const {
  requireWidth("Linear", x, weight.size(0));
  return matmul(x, weight) + bias;
}

void Linear::visit(const Visitor& visitor) const {
  visitor("weight", weight, Role::Parameter);
  visitor("bias", bias, Role::Parameter);
}

Conv2d::Conv2d(int64_t channels, int64_t filters, int64_t field, Random& random, int64_t padding)
    : weight(uniformFor(field * field * channels, {field, field, channels, filters}, random)),
      bias(uniformFor(field * field * channels, {filters}, random)),
      padding_(padding) {}

Tensor Conv2d::operator()(const Tensor& x, Pass& /*pass*/) const { return conv2d(x, weight, padding_) + bias; }

void Conv2d::visit(const Visitor& visitor) const {
  visitor("weight", weight, Role::Parameter);
  visitor("bias", bias, Role::Parameter);
}

LayerNorm::LayerNorm(int64_t width, double epsilon)
    : scale(filled(width, 1)), shift(filled(width, 0)), epsilon_(epsilon) {}

Tensor LayerNorm::operator()(const Tensor& x, Pass& /*pass*/) const {
  requireWidth("LayerNorm", x, scale.size());
  const Tensor centred = x - mean(x, -1, true);
  return centred * rsqrt(mean(square(centred), -1, true) + epsilon_) * scale + shift;
}

void LayerNorm::visit(const Visitor& visitor) const {
  visitor("scale", scale, Role::Parameter);
  visitor("shift", shift, Role::Parameter);
}

BatchNorm::BatchNorm(int64_t channels, double momentum, double epsilon)
    : scale(filled(channels, 1)),
      shift(filled(channels, 0)),
      runningMean(filled(channels, 0)),
      runningVariance(filled(channels, 1)),
      momentum_(momentum),
      epsilon_(epsilon) {}

Tensor BatchNorm::operator()(const Tensor& x, Pass& pass) const {
  requireWidth("BatchNorm", x, scale.size());
  if (!pass.training) return (x - runningMean) * (rsqrt(runningVariance + epsilon_) * scale) + shift;
  std::vector<int> axes(x.rank() - 1);
  std::iota(axes.begin(), axes.end(), 0);
  const Tensor centre = mean(x, axes);
  const Tensor centred = x - centre;
  const Tensor spread = mean(square(centred), axes);
  pass.updates.push_back({runningMean, momentum_ * runningMean + (1 - momentum_) * centre});
  pass.updates.push_back({runningVariance, momentum_ * runningVariance + (1 - momentum_) * spread});
  return centred * (rsqrt(spread + epsilon_) * scale) + shift;
}

void BatchNorm::visit(const Visitor& visitor) const {
  visitor("scale", scale, Role::Parameter);
  visitor("shift", shift, Role::Parameter);
  visitor("running_mean", runningMean, Role::State);
  visitor("running_variance", runningVariance, Role::State);
}

Dropout::Dropout(double probability) : probability_(probability) {
  if (!(probability >= 0 && probability < 1))
    throw Error(fmt::format("Dropout: the probability {} is not in [0, 1)", probability));
}

Tensor Dropout::operator()(const Tensor& x, Pass& pass) const {
  if (!pass.training || probability_ == 0) return x;
  return x * (randomBernoulli(x.shape(), 1 - probability_, pass.nextKey()) * (1 / (1 - probability_)));
}

void Glu::visit(const Visitor& visitor) const {
  value.visitAs("value", visitor);
  gate.visitAs("gate", visitor);
}

Tensor Sequential::operator()(const Tensor& x, Pass& pass) const {
  Tensor y = x;
  for (const auto& layer : layers_) y = (*layer)(y, pass);
  return y;
}

void Sequential::visit(const Visitor& visitor) const {
  for (size_t i = 0; i < layers_.size(); ++i) layers_[i]->visitAs(std::to_string(i), visitor);
}

}  // namespace kiln
