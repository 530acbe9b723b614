#include "engine/models/logic_lanes/training/task.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/automata/preview.h"
#include "engine/automata/streams.h"
#include "engine/automata/task_facts.h"
#include "engine/base/numbers.h"
#include "engine/gates/gate_probes.h"
#include "engine/gates/gate_verdict.h"
#include "engine/models/logic_lanes/model/cell_circuit.h"
#include "engine/models/logic_lanes/model/rule.h"
#include "engine/models/logic_lanes/training/gradient_probe.h"
#include "engine/models/logic_lanes/training/trained_stack.h"
#include "engine/tensor/ops.h"
#include "engine/train/gradient_limit.h"

namespace kiln::logic_lanes {
namespace {

using namespace automata;

constexpr std::array stackNames{"state", "picture"};

std::array<Stack, 2> freshStacks(const ModelSettings& model, int shown, uint32_t seed) {
  Random random(seed);
  Stack state(model.stateStack(shown), model.passLogit, random);
  if (model.loopLength > 0) state.startAsLoops(model.loopLength, random);
  return {state, Stack(model.pictureStack(shown), model.passLogit, random)};
}

Tensor indices(const std::vector<int>& values) {
  Array array({DType::I32, {countOf(values)}});
  std::ranges::copy(values, array.ints().begin());
  return constant(array);
}

/// One growth from the seed.
struct Growth {
  Tensor state;
  Tensor votes;
  Tensor shown;  ///< The chance of each shown bit, [shown, places].
};

struct Descent {
  Tensor error;
  std::array<TrainedStack::Gradient, 2> gradients;

  [[nodiscard]] Tensor loss() const { return sum(square(error)); }
  [[nodiscard]] Tensor ofAllGates() const { return concatenate({gradients[0].parameters, gradients[1].parameters}); }
};

class LaneTask final : public Task {
 public:
  LaneTask(Device device, std::shared_ptr<const Goal> goal, const ModelSettings& model, const TrainSettings& train,
           const TensorFile* stored)
      : device_(std::move(device)),
        goal_(std::move(goal)),
        model_(model),
        train_(train),
        front_(std::make_shared<Front>(goal_->task().height, goal_->task().width)),
        stacks_(freshStacks(model, goal_->channels(), train.seed)),
        trained_{TrainedStack(stacks_[0], front_, train, weightDecay_),
                 TrainedStack(stacks_[1], front_, train, weightDecay_)},
        evaluator_(goal_, model.channels, train.seed) {
    if (stored) loadModel(*stored);
    train_.batch = 1;
    info_ = infoFor(*goal_, *rule(), train_);
    info_.device = device_.info();
    info_.stepColumns = {"loss", "hardness", "gradient_norm", "rate"};
    info_.evaluationColumns = gateEvaluationColumns(*goal_);
    info_.trainingBytes = trainingBytes(model, *goal_);
    info_.notes.push_back(fmt::format("the picture is learned by gradient; fixed gates make it stay and heal{}",
                                      model.loopLength > 0 ? ", and its state starts as row and column counters" : ""));
  }

  [[nodiscard]] const TaskInfo& info() const override { return info_; }

  std::span<const double> step(int iteration, const TrainSettings& settings) override {
    if (!step_) step_ = compileStep();
    if (!settings.harden) hardness_ = 0;
    run(*step_, iteration, settings);
    rule_.reset();
    stacksAreCurrent_ = false;
    row_ = {step_->output(0).item(), hardness_, step_->output(1).item(), settings.rate};
    if (settings.harden) hardness_ = nextHardness(hardness_, row_[0] / goal_->scoredPerCase(), settings);
    return row_;
  }

  /// A picture that arrives wrong stays and heals just as wrong, so only an exact one is put through all that.
  Evaluation evaluate(int iteration) override {
    Evaluator::Result result = evaluator_.onArrival(*rule(), device_, iteration);
    if (result.wrongPerStart == 0) result = evaluator_(*rule(), device_, iteration);
    return gateEvaluation(*goal_, result, goal_->scoredPerCase(), rule()->operations);
  }

  void restart(int iteration) override {
    setStacks(freshStacks(model_, goal_->channels(), randomBits(train_.seed, iteration, streams::restart)));
    for (const auto& [name, variable] : moments()) device_.write(variable, Array(variable.type()));
    hardness_ = 0;
  }

  TensorFile model() override {
    TensorFile file = rule()->toFile();
    for (size_t i = 0; i < stacks_.size(); ++i) stacks().at(i).write(file, stackNames.at(i));
    return file;
  }

  void loadModel(const TensorFile& model) override {
    std::array<Stack, 2> stored = stacks_;
    for (size_t i = 0; i < stored.size(); ++i) stored.at(i).read(model, stackNames.at(i));
    setStacks(std::move(stored));
  }

  TensorFile state() override {
    TensorFile file = model();
    for (const auto& [name, variable] : moments()) file.tensors[name] = StoredTensor::of(device_.read(variable));
    file.metadata["hardness"] = fmt::format("{}", hardness_);
    return file;
  }

  void loadState(const TensorFile& state) override {
    loadModel(state);
    for (const auto& [name, variable] : moments()) device_.write(variable, state.array(name, variable.type()));
    hardness_ = state.number("hardness");
  }

  std::shared_ptr<const Probe> probe(const std::string& name, int iteration) override {
    if (name == GateProbe::name) return std::make_shared<GateProbe>(graphOf(stacks()[0], stacks()[1]));
    if (name == AutomatonProbe::name) return std::make_shared<AutomatonProbe>(rule(), goal_);
    if (name == GradientProbe::name) return probeGradient(iteration + 1);
    if (name != RolloutProbe::name) return nullptr;
    const Unroll film = [this](const Tensor& /*start*/, int steps, const std::optional<Tensor>& /*fire*/) {
      return softFilm(steps);
    };
    if (!preview_) preview_.emplace(device_, *goal_, *rule(), film, train_.seed);
    return (*preview_)(*rule(), device_);
  }

  std::pair<double, Array> lossAndGradient(int iteration) override {
    const Descent descent = descend();
    Program program = device_.compile({descent.loss(), descent.ofAllGates()});
    run(program, iteration, train_);
    return {program.output(0).item(), program.output(1)};
  }

 private:
  const std::array<Stack, 2>& stacks() {
    for (size_t i = 0; !stacksAreCurrent_ && i < stacks_.size(); ++i) trained_.at(i).read(device_, stacks_.at(i));
    stacksAreCurrent_ = true;
    return stacks_;
  }

  void setStacks(std::array<Stack, 2> stacks) {
    stacks_ = std::move(stacks);
    for (size_t i = 0; i < stacks_.size(); ++i) trained_.at(i).write(device_, stacks_.at(i));
    stacksAreCurrent_ = true;
    rule_.reset();
  }

  const std::shared_ptr<const Rule>& rule() {
    if (rule_) return rule_;
    Rule rule = Rule::of(cellCircuit(stacks()[0], stacks()[1], goal_->channels()));
    setUpFor(rule, *goal_);
    rule.seed = seedCell(model_.channels, goal_->channels());
    rule_ = std::make_shared<Rule>(std::move(rule));
    return rule_;
  }

  [[nodiscard]] std::vector<Optimizer::Named> moments() const {
    std::vector<Optimizer::Named> all;
    for (size_t i = 0; i < trained_.size(); ++i) {
      for (const auto& [name, variable] : trained_.at(i).moments())
        all.push_back({fmt::format("optimizer.{}.{}", stackNames.at(i), name), variable});
    }
    return all;
  }

  [[nodiscard]] Growth grow(const Tensor& hardness) const {
    // Tables that are hard all the way leave no gradient for the lanes' second inputs.
    const Tensor hardShare = hardness / 2;
    const Tensor flags = constant(front_->flags);
    const Tensor state = trained_[0].run(flags, hardShare);
    const Tensor votes = trained_[1].run(concatenate({flags, cast(state > 0.5, DType::F32)}), hardShare);
    const Tensor count = sum(reshape(votes, {goal_->channels(), model_.votes, -1}), 1);
    return {state, votes, sigmoid(count - model_.votes / 2.0)};
  }

  /// The gradient is that of the cross-entropy, and passes straight through the rounding of the state.
  [[nodiscard]] Descent descend() const {
    const Growth growth = grow(hardnessInput_);
    const Array pattern = goal_->patternOn(goal_->task().height, goal_->task().width).value();
    const Tensor error =
        growth.shown - gather(reshape(constant(pattern), {goal_->channels(), -1}), indices(front_->cells), 1);
    const Tensor ofVotes =
        reshape(broadcastTo(expandDims(error, 1), {error.size(0), model_.votes, error.size(1)}), growth.votes.shape());
    const auto seed = static_cast<uint32_t>(train_.seed);
    const TrainedStack::Gradient picture =
        trained_[1].gradient(growth.votes, ofVotes, {seed, streams::noise, iteration_});
    const Tensor ofState = slice(picture.found.inputs, 0, sideFlags);
    return {error, {trained_[0].gradient(growth.state, ofState, {seed, streams::cases, iteration_}), picture}};
  }

  /// Each cell shows its soft value from the step of its birth, [steps + 1, shown, 1, height, width].
  [[nodiscard]] Tensor softFilm(int steps) const {
    std::vector<int> placeOf(front_->places());
    std::vector<int> birth(front_->places());
    for (int ring = 0; ring < front_->rings(); ++ring) {
      for (int place = front_->ringStarts[ring]; place < front_->ringStarts[ring + 1]; ++place) {
        placeOf[front_->cells[place]] = place;
        birth[front_->cells[place]] = ring + 1;
      }
    }
    const Tensor isBorn = reshape(arange(steps + 1), {-1, 1, 1}) >= indices(birth);
    const Tensor film = where(isBorn, gather(grow(0.0).shown, indices(placeOf), 1), 0.0);
    return reshape(film, {steps + 1, goal_->channels(), 1, goal_->task().height, goal_->task().width});
  }

  std::shared_ptr<const Probe> probeGradient(int iteration) {
    if (!gradientProbe_) gradientProbe_ = compileGradientProbe(device_, descend().gradients);
    run(*gradientProbe_, iteration, train_);
    return readGradientProbe(*gradientProbe_, graphOf(stacks()[0], stacks()[1]), *front_);
  }

  void run(Program& program, int iteration, const TrainSettings& settings) const {
    program.set(iteration_, iteration);
    program.set(hardnessInput_, hardness_);
    program.set(rate_, settings.rate);
    program.set(weightDecay_, settings.weightDecay);
    program.run();
  }

  Program compileStep() {
    const Descent descent = descend();
    const std::vector raw{descent.gradients[0].parameters, descent.gradients[1].parameters};
    const Tensor norm = globalNorm(raw);
    const std::vector<Tensor> limited = limitGradients(raw, norm, train_);
    std::vector<Update> updates =
        trained_[0].step(descent.gradients[0], limited[0], rate_ * model_.stateRate, model_.rewire);
    std::ranges::move(trained_[1].step(descent.gradients[1], limited[1], rate_, model_.rewire),
                      std::back_inserter(updates));
    return device_.compile({descent.loss(), norm}, updates);
  }

  Device device_;
  std::shared_ptr<const Goal> goal_;
  ModelSettings model_;
  TrainSettings train_;
  std::shared_ptr<const Front> front_;
  std::array<Stack, 2> stacks_;
  bool stacksAreCurrent_ = true;
  std::shared_ptr<const Rule> rule_;  // Null once it is out of date.
  double hardness_ = 0;

  Input iteration_{{}, DType::I32};
  Input hardnessInput_{Shape{}};
  Input rate_{Shape{}};
  Input weightDecay_{Shape{}};
  std::array<TrainedStack, 2> trained_;
  Evaluator evaluator_;
  TaskInfo info_;
  std::array<double, 4> row_{};

  // Each is compiled when it is first needed.
  std::optional<Program> step_;
  std::optional<Program> gradientProbe_;
  std::optional<Preview> preview_;
};

}  // namespace

double trainingBytes(const ModelSettings& model, const Goal& goal) {
  const int gates = model.stateStack(goal.channels()).gates() + model.pictureStack(goal.channels()).gates();
  return 8.0 * gates * goal.task().width * goal.task().height;
}

std::unique_ptr<Task> makeTask(Device device, std::shared_ptr<const Goal> goal, const ModelSettings& model,
                               const TrainSettings& train, const TensorFile* stored) {
  return std::make_unique<LaneTask>(std::move(device), std::move(goal), model, train, stored);
}

}  // namespace kiln::logic_lanes
