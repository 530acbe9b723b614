#include "engine/models/logic_ca/task.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <utility>

#include "engine/models/logic_ca/hard_check.h"
#include "engine/models/logic_ca/objective.h"
#include "engine/models/logic_ca/preview.h"
#include "engine/models/logic_ca/rollout.h"
#include "engine/models/logic_ca/target.h"
#include "engine/nn/optimizers.h"

namespace kiln::logic_ca {
namespace {

Rule initialRule(const Settings& settings, uint32_t seed, const TensorFile* stored) {
  Rule rule;
  if (stored) {
    rule = Rule::fromFile(*stored);
    if (rule.wiring->channels != settings.model.channels || rule.wiring->gateCount() != settings.model.gateCount()) {
      throw InputError(stored->source, "does not hold the model that the experiment describes");
    }
  } else {
    rule.wiring = std::make_shared<Wiring>(makeWiring(settings.model, seed));
    rule.setLogits(passThroughLogits(rule.wiring->gateCount(), settings.model.passLogit));
  }
  rule.boundary = settings.task.boundary;
  rule.steps = settings.task.steps;
  rule.fireRate = settings.task.fireRate;
  rule.shownChannels = settings.task.scoredChannels();
  return rule;
}

class AutomatonTask final : public Task {
 public:
  AutomatonTask(Device device, const Settings& settings, const TrainSettings& train, const TensorFile* stored)
      : device_(std::move(device)),
        settings_(settings),
        train_(train),
        target_(makeTarget(settings.task)),
        rule_(initialRule(settings, train.seed, stored)),
        logits_(rule_.logits),
        optimizer_({logits_}, weightDecay_, {.beta1 = train.beta1, .beta2 = train.beta2}),
        check_(settings, target_, train.seed) {
    const Array shown = Scene(settings, target_, train.seed).target;
    const double ones =
        std::accumulate(shown.floats().begin(), shown.floats().end(), 0.0) / static_cast<double>(shown.size());
    info_ = {device_.info(),
             {"loss", "hardness", "gradient_norm", "rate"},
             {"hard_loss", "wrong"},
             scoredValues() / 4,
             scoredValues() * ones * (1 - ones)};
  }

  [[nodiscard]] const TaskInfo& info() const override { return info_; }

  std::span<const double> step(int iteration, const TrainSettings& settings) override {
    if (!step_) step_ = compileStep();
    if (!settings.harden) hardness_ = 0;
    run(*step_, iteration, settings);
    ruleIsCurrent_ = false;
    row_ = {step_->output(0).item(), hardness_, step_->output(1).item(), settings.rate};
    if (settings.harden) {
      // Whole steps are counted, so that rounding never leaves the hardness just short of 0 or 1.
      const double steps = settings.hardenIterations;
      const double move = row_[0] / scoredValues() < settings.hardenThreshold ? 1 : -1;
      hardness_ = std::clamp(std::round(hardness_ * steps) + move, 0.0, steps) / steps;
    }
    return row_;
  }

  Evaluation evaluate(int iteration) override {
    const HardCheck::Result result = check_(rule().netlist(settings_.task.scoredChannels()), iteration);
    return {{result.wrongShare * scoredValues(), result.wrongPerStart}, result.wrongPerStart, result.solved};
  }

  TensorFile model() override { return rule().toFile(); }

  void loadModel(const TensorFile& model) override {
    const Rule stored = Rule::fromFile(model);
    if (*stored.wiring != *rule_.wiring) throw InputError(model.source, "is not wired like the model of this run");
    device_.write(logits_, stored.logits);
    ruleIsCurrent_ = false;
  }

  TensorFile state() override {
    TensorFile file = model();
    for (const auto& [name, variable] : optimizer_.state())
      file.tensors["optimizer." + name] = StoredTensor::of(device_.read(variable));
    file.metadata["hardness"] = fmt::format("{}", hardness_);
    return file;
  }

  void loadState(const TensorFile& state) override {
    loadModel(state);
    for (const auto& [name, variable] : optimizer_.state())
      device_.write(variable, state.array("optimizer." + name, variable.type()));
    hardness_ = state.number("hardness");
  }

  std::shared_ptr<const Probe> probe(const std::string& name, int iteration) override {
    if (name == GateProbe::name) return std::make_shared<GateProbe>(rule());
    if (name == GradientProbe::name) return probeGradients(iteration + 1);
    if (name != RolloutProbe::name) return nullptr;
    if (!preview_) preview_.emplace(device_, settings_, Scene(settings_, target_, train_.seed), rule_.wiring, logits_);
    return (*preview_)(rule());
  }

  std::pair<double, Array> lossAndGradient(int iteration) override {
    const Tensor loss = objective(blendedCoefficients(logits_, hardnessInput_)).loss;
    Program program = device_.compile({loss, grad(loss, logits_)});
    run(program, iteration, train_);
    return {program.output(0).item(), program.output(1)};
  }

 private:
  [[nodiscard]] double scoredValues() const { return static_cast<double>(train_.batch * target_.size()); }

  const Rule& rule() {
    if (!std::exchange(ruleIsCurrent_, true)) rule_.setLogits(device_.read(logits_));
    return rule_;
  }

  [[nodiscard]] Objective objective(const Tensor& coefficients) const {
    return makeObjective(settings_, target_, rule_.wiring, coefficients,
                         {train_.batch, static_cast<uint32_t>(train_.seed), iteration_});
  }

  void run(Program& program, int iteration, const TrainSettings& settings) const {
    program.set(iteration_, iteration);
    program.set(hardnessInput_, hardness_);
    program.set(rate_, settings.rate);
    program.set(weightDecay_, settings.weightDecay);
    program.run();
  }

  Program compileStep() {
    const Objective goal = objective(blendedCoefficients(logits_, hardnessInput_));
    std::vector<Tensor> gradients = optimizer_.gradients(goal.loss);
    const Tensor norm = globalNorm(gradients);
    gradients = train_.normaliseGradient ? std::vector{gradients[0] / maximum(norm, 1e-30)}
                                         : clipByValue(gradients, train_.clip);
    return device_.compile({goal.lastLoss, norm}, optimizer_.apply(gradients, rate_));
  }

  Program compileGradientProbe() {
    const Tensor coefficients = blendedCoefficients(logits_, hardnessInput_);
    const Objective goal = objective(coefficients);
    const Tensor direct = grad(goal.loss, goal.states);
    const RolloutGradients net = rolloutGradients(goal.states, direct, RolloutGradient::Sum::Signed);
    const RolloutGradients gross = rolloutGradients(goal.states, direct, RolloutGradient::Sum::Magnitudes);
    const Tensor ofLogits = grad(sum(coefficients * stopGradient(net.coefficients)), logits_);
    return device_.compile({ofLogits, sqrt(sum(square(ofLogits), 1)), sqrt(sum(square(net.states), {1, 2, 3, 4})),
                            sum(abs(net.coefficients)) / maximum(sum(gross.coefficients), 1e-30)});
  }

  std::shared_ptr<const Probe> probeGradients(int iteration) {
    if (!gradientProbe_) gradientProbe_ = compileGradientProbe();
    Program& program = *gradientProbe_;
    run(program, iteration, train_);
    auto probe = std::make_shared<GradientProbe>();
    probe->logits = program.output(0);
    probe->byGate.assign(program.output(1).floats().begin(), program.output(1).floats().end());
    probe->byStep.assign(program.output(2).floats().begin(), program.output(2).floats().end());
    probe->agreement = program.output(3).item();
    for (const auto* layers : {&rule_.wiring->perceive, &rule_.wiring->update}) {
      for (const Wiring::Layer& layer : *layers) {
        double squares = 0;
        for (const double norm : std::span(probe->byGate).subspan(layer.firstGate, layer.wires.size()))
          squares += norm * norm;
        probe->byLayer.push_back(std::sqrt(squares));
      }
    }
    return probe;
  }

  Device device_;
  Settings settings_;
  TrainSettings train_;
  Array target_;
  Rule rule_;
  bool ruleIsCurrent_ = true;
  double hardness_ = 0;
  Input iteration_{{}, DType::I32};
  Input hardnessInput_{Shape{}};
  Input rate_{Shape{}};
  Input weightDecay_{Shape{}};
  Variable logits_;
  AdamW optimizer_;
  HardCheck check_;
  TaskInfo info_;
  std::array<double, 4> row_{};
  // Each is compiled when it is first needed.
  std::optional<Program> step_;
  std::optional<Program> gradientProbe_;
  std::optional<Preview> preview_;
};

}  // namespace

std::unique_ptr<Task> makeTask(Device device, const Settings& settings, const TrainSettings& train,
                               const TensorFile* stored) {
  return std::make_unique<AutomatonTask>(std::move(device), settings, train, stored);
}

}  // namespace kiln::logic_ca
