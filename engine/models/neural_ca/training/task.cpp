#include "engine/models/neural_ca/training/task.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/automata/evaluator.h"
#include "engine/automata/preview.h"
#include "engine/automata/streams.h"
#include "engine/automata/task_facts.h"
#include "engine/base/numbers.h"
#include "engine/models/neural_ca/training/judge.h"
#include "engine/models/neural_ca/training/learner.h"
#include "engine/models/neural_ca/training/pool.h"
#include "engine/models/neural_ca/training/sheets.h"
#include "engine/train/probes.h"

namespace kiln::neural_ca {
namespace {

using namespace automata;

constexpr int mostSetbacks = 8;

/// One iteration's batch, run forward.
struct Trial {
  Tensor ends;
  Tensor losses;  ///< Of each grid.
  Tensor objective;
};

Tensor channelsLast(const Tensor& x) { return transpose(x, {1, 2, 3, 0}); }

class NeuralTask final : public Task {
 public:
  NeuralTask(Device device, TaskSetup setup, const TensorFile* stored)
      : device_(std::move(device)),
        goal_(std::move(setup.goal)),
        model_(setup.model),
        train_(setup.train),
        fixedStarts_(std::move(setup.starts)),
        learner_(device_, model_, train_),
        grid_(goal_->trainingGrid()),
        drawn_({train_.batch, grid_.height, grid_.width, model_.channels}) {
    if (stored) loadModel(*stored);
    if (goal_->settings().pool > 0) pool_.emplace(goal_->settings(), model_, train_.batch, train_.seed);
    lastSound_ = learner_.state();
    nextSound_ = lastSound_;
    describeTask();
  }

  [[nodiscard]] const TaskInfo& info() const override { return info_; }

  std::span<const double> step(int iteration, const TrainSettings& settings) override {
    if (!step_) step_ = compileStep();
    const double rate = std::ldexp(settings.rate * model_.rateShare(iteration), -setbacks_);
    prepare(*step_, iteration, pool_ ? &*pool_ : nullptr);
    learner_.step(*step_, iteration, rate, settings.weightDecay);
    rule_.reset();
    row_ = {meanLoss(), step_->output(1).item(), rate};
    if (pool_) pool_->keep(step_->output(2), step_->output(0).floats(), model_.poolLimit * info_.baselineLoss);
    if (iteration % 50 == 0 && trouble().empty()) lastSound_ = std::exchange(nextSound_, learner_.state());
    return row_;
  }

  std::optional<Setback> setback(const TrainSettings& settings) override {
    const std::string cause = trouble();
    if (cause.empty()) return std::nullopt;
    if (!settings.rescue || setbacks_ == mostSetbacks) return Setback{cause, false};
    ++setbacks_;
    learner_.loadState(lastSound_);
    nextSound_ = lastSound_;
    if (pool_) pool_->reset();
    return Setback{cause + ": went back to earlier weights, at half the rate", true};
  }

  Evaluation evaluate(int iteration) override {
    if (!isPicture()) {
      if (!evaluator_) evaluator_.emplace(goal_, model_.channels, train_.seed);
      const Evaluator::Result result = (*evaluator_)(*rule(), device_, iteration);
      return {{result.wrongPerStart}, result.wrongPerStart, result.solved};
    }
    if (!judge_) judge_.emplace(device_, *goal_, model_.dynamics(*goal_), learner_.weights(), train_.seed);
    const std::vector<double> losses = judge_->losses(iteration);
    // Early on a picture grows but does not last, and that is still better than no picture.
    double product = losses.front();
    for (const double later : std::span(losses).subspan(1)) product *= std::fmin(later, info_.baselineLoss);
    const auto isTolerable = [this](double loss) { return loss <= model_.tolerance * info_.baselineLoss; };
    return {losses, std::pow(product, 1.0 / countOf(losses)), std::ranges::all_of(losses, isTolerable)};
  }

  TensorFile model() override { return rule()->toFile(); }

  void loadModel(const TensorFile& model) override {
    Weights<Array> weights = learner_.read();
    for (size_t i = 0; i < weights.size(); ++i) weights.at(i) = model.array(weightNames.at(i), weights.at(i).type());
    learner_.write(weights);
    rule_.reset();
  }

  TensorFile state() override {
    TensorFile file = model();
    file.embed("learner.", learner_.state());
    file.embed("last_sound.", lastSound_);
    file.embed("next_sound.", nextSound_);
    if (pool_) file.embed("pool.", pool_->state());
    file.metadata["setbacks"] = std::to_string(setbacks_);
    return file;
  }

  void loadState(const TensorFile& state) override {
    learner_.loadState(state.embedded("learner."));
    lastSound_ = state.embedded("last_sound.");
    nextSound_ = state.embedded("next_sound.");
    if (pool_) pool_->loadState(state.embedded("pool."));
    setbacks_ = state.integer("setbacks", 0, mostSetbacks);
    rule_.reset();
  }

  std::shared_ptr<const Probe> probe(const std::string& name, int iteration) override {
    if (name == AutomatonProbe::name) return std::make_shared<AutomatonProbe>(rule(), goal_);
    if (name == RolloutProbe::name) return previewOf(*goal_, *rule(), device_, train_.seed);
    if (name == SheetProbe::name) return probeSheets(*rule(), *goal_, pool_ ? &*pool_ : nullptr, device_, train_.seed);
    if (name != WeightProbe::name) return nullptr;
    const Weights<Array>& weights = rule()->weights;
    const Array gradient = lossAndGradient(iteration + 1).second;
    auto probe = std::make_shared<WeightProbe>();
    auto first = gradient.floats().begin();
    for (size_t i = 0; i < weights.size(); ++i) {
      const auto last = first + weights.at(i).size();
      probe->entries.push_back({weightNames.at(i), weights.at(i), Array(weights.at(i).shape(), {first, last})});
      first = last;
    }
    return probe;
  }

  /// It shares the step's program, whose tape is too large to have twice, and then takes the step back.
  std::pair<double, Array> lossAndGradient(int iteration) override {
    if (!step_) step_ = compileStep();
    const TensorFile before = learner_.state();
    std::optional<Pool> pool = pool_;
    prepare(*step_, iteration, pool ? &*pool : nullptr);
    learner_.step(*step_, 1, 0, 0);
    learner_.loadState(before);
    return {meanLoss(), step_->output(pool_ ? 3 : 2)};
  }

 private:
  [[nodiscard]] bool isPicture() const { return growsPicture(goal_->settings()); }

  /// Of the grids of the last step.
  [[nodiscard]] double meanLoss() const {
    const std::span<const float> losses = step_->output(0).floats();
    return std::accumulate(losses.begin(), losses.end(), 0.0) / train_.batch;
  }

  void describeTask() {
    info_ = infoFor(*goal_, *rule(), train_);
    info_.baselineLoss /= train_.batch * goal_->scoredPerCase();
    info_.plateauLoss /= train_.batch * goal_->scoredPerCase();
    info_.device = device_.info();
    info_.stepColumns = {"loss", "gradient_norm", "rate"};
    info_.evaluationColumns = {"wrong"};
    info_.trainingBytes = trainingBytes(model_, *goal_, train_.batch);
    info_.restarts = false;
    if (!isPicture()) return;
    info_.evaluationColumns = Judge::columns(goal_->task());
    info_.scoreName = "error";
    info_.baselineLoss = device_.eval(mean(square(targetPicture(*goal_)))).item();
    info_.plateauLoss = info_.baselineLoss;
  }

  /// What the last step shows to have gone wrong. Where no cell survives, there is no gradient to bring one back.
  [[nodiscard]] std::string trouble() const {
    if (!std::isfinite(row_[0]) || !std::isfinite(row_[1])) return "the cells' values grew without bound";
    return isPicture() && row_[1] == 0 && row_[0] > 0 ? "all cells died" : "";
  }

  const std::shared_ptr<const Rule>& rule() {
    if (rule_) return rule_;
    Rule rule;
    rule.weights = learner_.read();
    rule.perception = model_.perception;
    setUpFor(rule, *goal_);
    if (rule.palette.ground) rule.growOn(*rule.palette.ground);
    rule.rounds = !isPicture() && rule.steps == 1;
    rule_ = std::make_shared<Rule>(std::move(rule));
    return rule_;
  }

  [[nodiscard]] RandomKey keyOf(uint32_t stream) const {
    return {static_cast<uint32_t>(train_.seed), stream, iteration_};
  }

  [[nodiscard]] Tensor randomFire() const {
    const Shape masks{model_.longestRollout(goal_->settings()), train_.batch, grid_.height, grid_.width};
    return randomBernoulli(masks, goal_->task().fireRate, keyOf(streams::fire));
  }

  [[nodiscard]] Tensor runFrom(const Tensor& starts, const Tensor& fire) const {
    return rollout(model_.dynamics(*goal_), learner_.weights(), starts, fire, steps_, true);
  }

  [[nodiscard]] Trial tryPicture() const {
    const Array fresh = fixedStarts_.value_or(seedStates(train_.batch, grid_.height, grid_.width, model_.channels));
    const Tensor ends = runFrom(pool_ ? Tensor(drawn_) : constant(fresh), randomFire());
    const Tensor losses = pictureLosses(ends, targetPicture(*goal_));
    return {ends, losses, mean(pow(losses + 1e-12, model_.lossPower))};
  }

  [[nodiscard]] Trial tryLesson() const {
    const int scored = goal_->channels();
    const Shape shape{model_.channels, train_.batch, grid_.height, grid_.width};
    Random unused(0);
    const Grid batch{train_.batch, grid_.height, grid_.width};
    const Tensor fresh =
        goal_->task().start == Start::Random
            ? randomBernoulli(shape, 0.5, keyOf(streams::start))
            : constant(Array(shape,
                             makeStart(goal_->task().start, model_.channels, batch, unused).toFloats(model_.channels)));
    const Lesson lesson = goal_->lesson(fresh, keyOf(streams::cases));
    const Tensor ends = runFrom(channelsLast(lesson.start), lesson.fire.value_or(randomFire()));
    Tensor errors = square(transpose(slice(ends, 3, 0, scored), {3, 0, 1, 2}) - lesson.target);
    if (lesson.mask) errors = errors * *lesson.mask;
    const Tensor losses = sum(reshape(errors, {scored, train_.batch, -1}), {0, 2}) / goal_->scoredPerCase();
    return {ends, losses, mean(losses)};
  }

  Program compileStep() {
    const Trial trial = isPicture() ? tryPicture() : tryLesson();
    const std::vector<Tensor> gradients = learner_.gradients(trial.objective);
    std::vector<Tensor> outputs{trial.losses, globalNorm(gradients)};
    if (pool_) outputs.push_back(trial.ends);
    outputs.push_back(concatenate({reshape(gradients[0], {-1}), reshape(gradients[1], {-1})}));
    return learner_.compileStep(gradients, outputs);
  }

  void prepare(Program& program, int iteration, Pool* pool) const {
    const Settings& settings = goal_->settings();
    const int extra = Random(train_.seed, streams::length, iteration).below(settings.extraSteps + 1);
    program.set(iteration_, iteration);
    program.set(steps_, model_.shortestRollout(settings) + extra);
    if (pool) program.set(drawn_, pool->draw(iteration));
  }

  Device device_;
  std::shared_ptr<const Goal> goal_;
  ModelSettings model_;
  TrainSettings train_;
  std::optional<Array> fixedStarts_;
  Learner learner_;
  Grid grid_;
  std::optional<Pool> pool_;
  std::shared_ptr<const Rule> rule_;  // Null once it is out of date.
  // A setback goes back to the older of these two states of the learner, since the newer may already be doomed.
  TensorFile lastSound_;
  TensorFile nextSound_;
  int setbacks_ = 0;

  Input drawn_;
  Input iteration_{{}, DType::I32};
  Input steps_{{}, DType::I32};
  TaskInfo info_;
  std::array<double, 3> row_{};
  // Each is made when it is first needed.
  std::optional<Program> step_;
  std::optional<Judge> judge_;
  std::optional<Evaluator> evaluator_;
};

}  // namespace

double trainingBytes(const ModelSettings& model, const Goal& goal, int batch) {
  const auto cells = static_cast<double>(goal.trainingGrid().cells());
  const auto channels = static_cast<double>(roundUp(model.channels, widthUnit));
  constexpr double livingShare = 0.3;
  const double steps = model.longestRollout(goal.settings());
  return 4 * cells * (batch * (steps * (channels + 3) + 12 * channels) + livingShare * goal.settings().pool * channels);
}

std::unique_ptr<Task> makeTask(Device device, TaskSetup setup, const TensorFile* stored) {
  return std::make_unique<NeuralTask>(std::move(device), std::move(setup), stored);
}

}  // namespace kiln::neural_ca
