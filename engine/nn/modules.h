#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/base/random.h"
#include "engine/tensor/ops.h"

namespace kiln {

/// What modules share while one graph is built.
struct Pass {
  bool training = false;
  uint32_t seed = 0;
  /// A scalar integer that changes from run to run, such as `Optimizer::stepCount()`. Dropout draws from it.
  Tensor step = 0;
  /// Changes of state other than learning, such as running statistics. Give them to `compile` with the optimizer's.
  std::vector<Update> updates{};
  uint32_t streamsUsed = 0;
  bool softGates = false;  ///< Keeps logic gates soft outside training.

  /// Its streams begin at 2³⁰, clear of those that a program picks for its own random tensors.
  RandomKey nextKey() { return {seed, (1U << 30) + streamsUsed++, step}; }
};

/// A function with variables of its own.
class Module {
 public:
  enum class Role : uint8_t { Parameter, State };
  using Visitor = std::function<void(const std::string& name, const Variable& variable, Role role)>;

  virtual ~Module() = default;
  virtual Tensor operator()(const Tensor& x, Pass& pass) const = 0;
  /// Visits every variable, with a name that is stable enough to store it under.
  virtual void visit(const Visitor& /*visitor*/) const {}

  /// The variables that an optimizer should train.
  [[nodiscard]] std::vector<Variable> parameters() const;
  /// Visits a part of a module, whose names then start with "prefix.".
  void visitAs(const std::string& prefix, const Visitor& visitor) const;
};

/// x W + b on the last axis. Both start uniform in ±1/√inputs.
class Linear final : public Module {
 public:
  Linear(int64_t inputs, int64_t outputs, Random& random);
  Tensor operator()(const Tensor& x, Pass& pass) const override;
  void visit(const Visitor& visitor) const override;

  Variable weight;  ///< [inputs, outputs]
  Variable bias;
};

/// `conv2d` with square filters, plus a bias. Both start uniform in ±1/√(field² channels).
class Conv2d final : public Module {
 public:
  Conv2d(int64_t channels, int64_t filters, int64_t field, Random& random, int64_t padding = 0);

  Tensor operator()(const Tensor& x, Pass& pass) const override;
  void visit(const Visitor& visitor) const override;

  Variable weight;  ///< [field, field, channels, filters]
  Variable bias;

 private:
  int64_t padding_;
};

/// Normalises the last axis, then scales and shifts it.
class LayerNorm final : public Module {
 public:
  explicit LayerNorm(int64_t width, double epsilon = 1e-5);
  Tensor operator()(const Tensor& x, Pass& pass) const override;
  void visit(const Visitor& visitor) const override;

  Variable scale;
  Variable shift;

 private:
  double epsilon_;
};

/// Normalises each channel of the last axis over all other axes: with the batch's statistics in training, and with
/// their running averages otherwise. Variances are biased.
class BatchNorm final : public Module {
 public:
  explicit BatchNorm(int64_t channels, double momentum = 0.9, double epsilon = 1e-5);
  Tensor operator()(const Tensor& x, Pass& pass) const override;
  void visit(const Visitor& visitor) const override;

  Variable scale;
  Variable shift;
  Variable runningMean;
  Variable runningVariance;

 private:
  double momentum_;
  double epsilon_;
};

/// In training, zeroes each element with the given probability and scales up the rest.
class Dropout final : public Module {
 public:
  explicit Dropout(double probability);
  Tensor operator()(const Tensor& x, Pass& pass) const override;

 private:
  double probability_;
};

/// The gated linear unit: value(x) * sigmoid(gate(x)).
class Glu final : public Module {
 public:
  Glu(int64_t inputs, int64_t outputs, Random& random)
      : value(inputs, outputs, random), gate(inputs, outputs, random) {}
  Tensor operator()(const Tensor& x, Pass& pass) const override { return value(x, pass) * sigmoid(gate(x, pass)); }
  void visit(const Visitor& visitor) const override;

  Linear value;
  Linear gate;
};

/// A plain function, such as `relu`, as a module.
class Activation final : public Module {
 public:
  explicit Activation(std::function<Tensor(const Tensor&)> function) : function_(std::move(function)) {}
  Tensor operator()(const Tensor& x, Pass& /*pass*/) const override { return function_(x); }

 private:
  std::function<Tensor(const Tensor&)> function_;
};

/// Modules in a row. Their variables are named "0.weight" and so on.
class Sequential final : public Module {
 public:
  template <std::derived_from<Module>... Layers>
  explicit Sequential(Layers... layers) : layers_{std::make_shared<const Layers>(std::move(layers))...} {}

  void add(std::shared_ptr<const Module> layer) { layers_.push_back(std::move(layer)); }
  Tensor operator()(const Tensor& x, Pass& pass) const override;
  void visit(const Visitor& visitor) const override;

 private:
  std::vector<std::shared_ptr<const Module>> layers_;
};

}  // namespace kiln
