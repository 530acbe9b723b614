#include "engine/models/logic_ca/training/task.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "engine/automata/evaluator.h"
#include "engine/automata/objective.h"
#include "engine/automata/preview.h"
#include "engine/automata/streams.h"
#include "engine/automata/task_facts.h"
#include "engine/base/memory.h"
#include "engine/gates/gate_verdict.h"
#include "engine/models/logic_ca/mend/mend.h"
#include "engine/models/logic_ca/rollout/rollout.h"
#include "engine/models/logic_ca/training/gate_parameters.h"
#include "engine/models/logic_ca/training/gradient_probe.h"
#include "engine/nn/optimizers.h"
#include "engine/train/gradient_limit.h"

namespace kiln::logic_ca {
namespace {

using namespace automata;

constexpr double neverMended = std::numeric_limits<double>::max();

class AutomatonTask final : public Task {
 public:
  AutomatonTask(Device device, std::shared_ptr<const Goal> goal, const ModelSettings& model, const TrainSettings& train,
                const TensorFile* stored)
      : device_(std::move(device)),
        goal_(std::move(goal)),
        model_(model),
        train_(train),
        parameters_(model),
        optimizer_({parameters_.variable()}, weightDecay_, {.beta1 = train.beta1, .beta2 = train.beta2}),
        evaluator_(goal_, model.channels, train.seed) {
    rule_.form = model.gates;
    setUpFor(rule_, *goal_);
    if (stored)
      loadModel(*stored);
    else
      rewire(std::make_shared<Wiring>(makeWiring(model, train.seed)));

    info_ = infoFor(*goal_, rule_, train);
    info_.device = device_.info();
    info_.stepColumns = {"loss", "hardness", "gradient_norm", "rate"};
    info_.evaluationColumns = gateEvaluationColumns(*goal_);
    info_.trainingBytes = static_cast<double>(trainingBytes(goal_->settings().onGridOf(*goal_), model, train.batch));
  }

  [[nodiscard]] const TaskInfo& info() const override { return info_; }

  std::span<const double> step(int iteration, const TrainSettings& settings) override {
    if (!step_) step_ = compileStep();
    if (!settings.harden) hardness_ = 0;
    run(*step_, iteration, settings);
    rule_.mending = {};
    ruleIsCurrent_ = false;
    row_ = {step_->output(0).item(), hardness_, step_->output(1).item(), settings.rate};
    if (settings.harden) hardness_ = nextHardness(hardness_, row_[0] / scoredValues(), settings);
    return row_;
  }

  Evaluation evaluate(int iteration) override { return judge(rule(), iteration, true); }
  Evaluation quickCheck(int iteration) override { return judge(rule(), iteration, false); }

  std::optional<Improvement> improve(const Evaluation& evaluation, int iteration) override {
    const double share = evaluation.values.front() / scoredValues();
    if (share >= model_.mendBelow || evaluation.score >= lastMended_) return std::nullopt;
    const std::optional<Cases> cases = evaluator_.everyCase(rule_);
    if (!cases) return std::nullopt;
    lastMended_ = evaluation.score;
    Mended mended = mend(rule(), *cases);
    if (mended.patches == 0) return std::nullopt;
    mended.rule.mending = {mended.gates, evaluation.score};
    return Improvement{mended.rule.toFile(), judge(mended.rule, iteration, true),
                       fmt::format("mended with {} spare gates", mended.gates)};
  }

  void restart(int iteration) override {
    rewire(std::make_shared<Wiring>(makeWiring(model_, randomBits(train_.seed, iteration, streams::restart))));
    parameters_.reset(device_);
    for (const auto& [name, variable] : optimizer_.state()) device_.write(variable, Array(variable.type()));
    ruleIsCurrent_ = false;
    hardness_ = 0;
    lastMended_ = neverMended;
  }

  void forgetScores() override { lastMended_ = neverMended; }

  TensorFile model() override { return rule().toFile(); }

  void loadModel(const TensorFile& model) override {
    Rule stored = Rule::fromFile(model);
    if (stored.wiring->channels != model_.channels || stored.wiring->gateCount() != model_.gateCount())
      throw InputError(model.source, "does not hold the model that the experiment describes");
    if (!rule_.wiring || *stored.wiring != *rule_.wiring) rewire(stored.wiring);
    parameters_.writeLogits(device_, stored.logits);
    rule_.setLogits(std::move(stored.logits));
    rule_.mending = stored.mending;
    ruleIsCurrent_ = true;
  }

  TensorFile state() override {
    TensorFile file = model();
    for (const auto& [name, variable] : variables()) file.tensors[name] = StoredTensor::of(device_.read(variable));
    file.metadata["hardness"] = fmt::format("{}", hardness_);
    file.metadata["last_mended"] = fmt::format("{}", lastMended_);
    return file;
  }

  void loadState(const TensorFile& state) override {
    loadModel(state);
    for (const auto& [name, variable] : variables()) device_.write(variable, state.array(name, variable.type()));
    hardness_ = state.number("hardness");
    lastMended_ = state.number("last_mended");
  }

  std::shared_ptr<const Probe> probe(const std::string& name, int iteration) override {
    if (name == GateProbe::name) return std::make_shared<GateProbe>(rule().graph());
    if (name == AutomatonProbe::name) return std::make_shared<AutomatonProbe>(std::make_shared<Rule>(rule()), goal_);
    const auto limit = static_cast<double>(memoryLimit());
    if (name == GradientProbe::name) {
      if (!gradientProbe_ && info_.trainingBytes > limit) return nullptr;
      if (!gradientProbe_) {
        const Tensor gates = coefficients();
        gradientProbe_ = compileGradientProbe(device_, objective(gates), gates, parameters_.logits());
      }
      run(*gradientProbe_, iteration + 1, train_);
      return readGradientProbe(*gradientProbe_, *rule_.wiring);
    }
    if (name != RolloutProbe::name) return nullptr;
    if (!preview_ && static_cast<double>(trainingBytes(shownSettings(*goal_), model_, 1)) > limit) return nullptr;
    if (!preview_)
      preview_.emplace(device_, *goal_, rule_, unrollWith(softCoefficients(parameters_.logits())), train_.seed);
    return (*preview_)(rule(), device_);
  }

  std::pair<double, Array> lossAndGradient(int iteration) override {
    const Tensor loss = objective(coefficients()).loss;
    Program program = device_.compile({loss, grad(loss, parameters_.variable())});
    run(program, iteration, train_);
    return {program.output(0).item(), program.output(1)};
  }

 private:
  [[nodiscard]] double scoredValues() const { return train_.batch * goal_->scoredPerCase(); }

  const Rule& rule() {
    if (!ruleIsCurrent_) rule_.setLogits(parameters_.readLogits(device_));
    ruleIsCurrent_ = true;
    return rule_;
  }

  /// The wiring is part of every program.
  void rewire(std::shared_ptr<const Wiring> wiring) {
    rule_.wiring = std::move(wiring);
    step_.reset();
    gradientProbe_.reset();
    preview_.reset();
  }

  /// What a checkpoint holds beside the model.
  [[nodiscard]] std::vector<Optimizer::Named> variables() {
    std::vector<Optimizer::Named> all;
    for (const auto& [name, variable] : optimizer_.state()) all.push_back({"optimizer." + name, variable});
    if (!parameters_.arePlain()) all.push_back({"parameters", parameters_.variable()});
    if (pool()) all.push_back({"pool", *pool()});
    return all;
  }

  /// It is made when it is first needed, which it is not for viewing.
  const std::optional<Variable>& pool() {
    if (!pool_) pool_ = makePool(*goal_, rule_, train_.seed);
    return pool_;
  }

  Evaluation judge(const Rule& rule, int iteration, bool confirm) {
    return gateEvaluation(*goal_, evaluator_(rule, device_, iteration, confirm), scoredValues(), rule.operations);
  }

  [[nodiscard]] Tensor coefficients() const {
    Tensor logits = parameters_.logits();
    if (model_.gumbelNoise > 0) {
      const RandomKey key{static_cast<uint32_t>(train_.seed), streams::noise, iteration_};
      logits = logits + gumbelNoise(logits.shape(), key) * (model_.gumbelNoise / model_.temperature);
    }
    return blendedCoefficients(logits, hardnessInput_);
  }

  [[nodiscard]] Unroll unrollWith(const Tensor& coefficients) const {
    return [this, coefficients](const Tensor& start, int steps, const std::optional<Tensor>& fire) {
      return rollout(rule_.wiring, rule_.boundary, steps, coefficients, start, fire);
    };
  }

  [[nodiscard]] Objective objective(const Tensor& coefficients) {
    return makeObjective(*goal_, rule_, unrollWith(coefficients),
                         {train_.batch, static_cast<uint32_t>(train_.seed), iteration_, pool()});
  }

  void run(Program& program, int iteration, const TrainSettings& settings) const {
    program.set(iteration_, iteration);
    program.set(hardnessInput_, hardness_);
    program.set(rate_, settings.rate);
    program.set(weightDecay_, settings.weightDecay);
    program.run();
  }

  Program compileStep() {
    const Objective batch = objective(coefficients());
    const std::vector<Tensor> gradients = optimizer_.gradients(batch.loss);
    const Tensor norm = globalNorm(gradients);
    std::vector<Update> updates = optimizer_.apply(limitGradients(gradients, norm, train_), rate_);
    updates.insert(updates.end(), batch.updates.begin(), batch.updates.end());
    return device_.compile({batch.lastLoss, norm}, updates);
  }

  Device device_;
  std::shared_ptr<const Goal> goal_;
  ModelSettings model_;
  TrainSettings train_;
  Rule rule_;
  bool ruleIsCurrent_ = false;
  double hardness_ = 0;
  double lastMended_ = neverMended;  // Mending is tried whenever an attempt has fewer wrong values than this.

  Input iteration_{{}, DType::I32};
  Input hardnessInput_{Shape{}};
  Input rate_{Shape{}};
  Input weightDecay_{Shape{}};
  GateParameters parameters_;
  std::optional<Variable> pool_;
  AdamW optimizer_;
  Evaluator evaluator_;
  TaskInfo info_;
  std::array<double, 4> row_{};

  // Each is compiled when it is first needed.
  std::optional<Program> step_;
  std::optional<Program> gradientProbe_;
  std::optional<Preview> preview_;
};

}  // namespace

std::unique_ptr<Task> makeTask(Device device, std::shared_ptr<const Goal> goal, const ModelSettings& model,
                               const TrainSettings& train, const TensorFile* stored) {
  return std::make_unique<AutomatonTask>(std::move(device), std::move(goal), model, train, stored);
}

}  // namespace kiln::logic_ca
