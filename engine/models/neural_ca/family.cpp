#include "engine/models/neural_ca/family.h"

#include <fmt/format.h>

#include <cmath>

#include "engine/models/neural_ca/benchmarks.h"
#include "engine/models/neural_ca/export/exports.h"
#include "engine/models/neural_ca/training/task.h"
#include "engine/models/neural_ca/training/verdict.h"

namespace kiln::neural_ca {
namespace {

/// What a picture covers.
struct Extent {
  int radius = 1;  ///< From the seed to its furthest cell, along a row or a column.
  double cells = 0;
};

Extent extentOf(const automata::Goal& goal) {
  const int height = goal.task().height;
  const int width = goal.task().width;
  const Array picture = goal.patternOn(height, width).value();
  Extent extent;
  for (int cell = 0; cell < height * width; ++cell) {
    if (picture.floats()[alphaChannel * height * width + cell] <= matureAlpha) continue;
    extent.radius = std::max({extent.radius, std::abs(cell % width - width / 2), std::abs(cell / width - height / 2)});
    ++extent.cells;
  }
  return extent;
}

void followPicture(Setup& setup, const automata::Goal& goal) {
  auto& model = setup.model.as<ModelSettings>();
  automata::Settings& automaton = setup.automaton;
  const bool stays = automaton.task.mustStay();
  // The recipe is for a picture that reaches 20 cells from its seed, with half the cells firing.
  const double size = std::max(extentOf(goal).radius, 8) / 20.0;
  const auto scaled = [&](int steps) {
    return static_cast<int>(std::min(std::round(steps * size * 0.5 / automaton.task.fireRate), 5000.0));
  };
  setup.follow("task.start", automaton.task.start, automata::Start::Seed);
  setup.follow("task.steps", automaton.task.steps, scaled(stays ? 96 : 64));
  setup.follow("train.rollout", model.rollout, stays ? scaled(48) : 0);
  setup.follow("train.extra_steps", automaton.extraSteps, scaled(stays ? 24 : 32));
  setup.follow("train.pool", automaton.pool, stays ? std::max(256, setup.train.batch) : 0);
  const int hole = std::min({static_cast<int>(16 * size), automaton.task.width, automaton.task.height});
  setup.follow("train.damage", automaton.damage, automaton.task.mustHeal() ? hole : 0);
}

/// A picture needs room around it to grow into. A large one shrinks to five ninths of the grid.
std::array<int, 2> gridAroundPicture(int width, int height) {
  constexpr int usual = 72;
  constexpr int margins = 32;
  if (std::max(width, height) > usual) return {usual, usual};
  return {width + margins, height + margins};
}

class NeuralFamily final : public ModelFamily {
 public:
  [[nodiscard]] const About& about() const override {
    static const About facts{
        .name = "neural_ca",
        .label = "Neural automaton",
        .isAutomaton = true,
        .presets = {{"neural_picture", Preset::Group::Pictures, 300},
                    {"paper/neural_picture", Preset::Group::Published}},
        .pictureOffer =
            PictureOffer{
                "Neural",
                "neural_picture",
                {"A network in each cell grows it in full colour, closely but not exactly. Left to run, it falls "
                 "apart.",
                 "A network in each cell grows it in full colour, closely but not exactly, and learns to keep it.",
                 "A network in each cell grows it in full colour, closely but not exactly, and learns to grow back "
                 "what is erased."},
                gridAroundPicture},
        .sheetsTitle = "Cells"};
    return facts;
  }

  [[nodiscard]] Setup defaults() const override {
    Setup setup;
    setup.family = this;
    setup.model = OwnSettings::of(ModelSettings());
    setup.automaton.fullColour = true;
    setup.train.iterations = 5000;
    setup.train.batch = 4;
    setup.train.rate = 0.005;
    setup.train.beta1 = 0.7;
    setup.train.weightDecay = 0;
    setup.train.checkEvery = 500;
    return setup;
  }

  [[nodiscard]] Fields describe(Setup& setup) const override {
    return neural_ca::describe(setup.model.as<ModelSettings>(), setup.automaton);
  }

  [[nodiscard]] Problems check(const Setup& setup) const override {
    const auto& model = setup.model.as<ModelSettings>();
    automata::Settings trained = setup.automaton;
    trained.task.steps = std::max(model.shortestRollout(trained), trained.scoredSteps);
    Problems problems = automata::check(trained, model.channels, setup.train.batch);
    std::ranges::move(neural_ca::check(model, setup.automaton), std::back_inserter(problems));
    return problems;
  }

  [[nodiscard]] std::set<std::string> followers(const Setup& setup) const override {
    std::set<std::string> keys{"model.perception", "task.fire_rate", "train.stop_when_solved", "train.batch"};
    if (setup.automaton.task.kind->bringsStarts) keys.insert("task.boundary");
    if (!growsPicture(setup.automaton)) return keys;
    keys.insert({"task.start", "task.steps", "train.extra_steps", "train.pool"});
    if (setup.automaton.task.mustStay()) keys.insert({"train.damage", "train.rollout"});
    return keys;
  }

  void follow(Setup& setup, const Material& material) const override {
    const bool picture = growsPicture(setup.automaton);
    const bool hasSmallCases = material.goal->trainingGrid().cells() <= 9;
    setup.follow("model.perception", setup.model.as<ModelSettings>().perception,
                 picture ? Perception::Sobel : Perception::Neighbours);
    setup.follow("task.fire_rate", setup.automaton.task.fireRate, picture ? 0.5 : 1.0);
    setup.follow("train.stop_when_solved", setup.train.stopWhenSolved, !picture);
    setup.follow("train.batch", setup.train.batch, hasSmallCases ? 256 : (picture ? 4 : 8));
    Boundary& boundary = setup.automaton.task.boundary;
    setup.follow("task.boundary", boundary, material.goal->likelyBoundary().value_or(boundary));
    if (picture) followPicture(setup, *material.goal);
  }

  [[nodiscard]] Stack stack(const Setup& setup, const Material& /*material*/) const override {
    using Role = Stack::Block::Role;
    ModelSettings model = setup.model.as<ModelSettings>();
    const Fields fields = neural_ca::describe(model, setup.automaton);
    const int filters = Dynamics{model.perception}.filters();
    const std::string channels = fmt::format("{} channels", model.channels);
    return {.blocks = {{"Neighbours", "3×3 cells", int64_t{neighbourhood} * model.channels},
                       {"Perception", fmt::format("{} × {}", filters, channels), int64_t{filters} * model.channels,
                        Role::Linear, Stack::Number::of(fields, "model.channels", "channels")},
                       {"Hidden", fmt::format("{} units", model.hidden), model.hidden, Role::Core,
                        Stack::Number::of(fields, "model.hidden", "units")},
                       {"ReLU", "", model.hidden, Role::Pointwise},
                       {"Change", channels, model.channels, Role::Sum},
                       {"Next state", channels, model.channels}}};
  }

  int editStack(Setup& setup, const StackEdit& edit) const override {
    auto& model = setup.model.as<ModelSettings>();
    int& size = edit.block == 0 ? model.channels : model.hidden;
    if (edit.kind == StackEdit::Kind::Resize) size = static_cast<int>(std::lround(edit.number));
    return edit.block;
  }

  // The constants are fitted to the benchmarks on two cores and an H100.
  [[nodiscard]] Workload stepCost(const Setup& setup, const Material& material) const override {
    const auto& model = setup.model.as<ModelSettings>();
    const automata::Goal& goal = *material.goal;
    const double updates =
        growsPicture(setup.automaton) ? 1.2 * extentOf(goal).cells * goal.task().fireRate : goal.updatesPerCase();
    const double steps = model.longestRollout(setup.automaton);
    return {3e-4 + setup.train.batch * steps * updates * static_cast<double>(model.weights()) / 1.6e10,
            2e-4 + 2e-5 * steps, trainingBytes(model, goal, setup.train.batch)};
  }

  [[nodiscard]] Assessment assess(const Setup& setup, const Material& material) const override {
    return {setup.model.as<ModelSettings>().weights(), "weights", "", advise(setup.automaton, *material.goal)};
  }

  [[nodiscard]] std::unique_ptr<Task> makeTask(const Setup& setup, const Material& material, Device device,
                                               const TensorFile* stored) const override {
    return neural_ca::makeTask(std::move(device), {material.goal, setup.model.as<ModelSettings>(), setup.train},
                               stored);
  }

  [[nodiscard]] Verdict diagnose(const Evidence& evidence) const override { return neural_ca::diagnose(evidence); }
  [[nodiscard]] std::vector<Benchmark> benchmarks() const override { return neural_ca::benchmarks(); }

  [[nodiscard]] std::shared_ptr<const automata::Automaton> automatonIn(const TensorFile& model) const override {
    return std::make_shared<Rule>(Rule::fromFile(model));
  }

  [[nodiscard]] Circuit circuitIn(const TensorFile& model, Device& /*device*/, bool /*neededOnly*/,
                                  const Effort& /*effort*/) const override {
    throw InputError(model.source, "is a neural automaton, which has no gates");
  }

  [[nodiscard]] std::vector<ModelFormat> formats(const TensorFile& /*model*/) const override {
    return {ModelFormat::C, ModelFormat::Html};
  }

  [[nodiscard]] Exported exported(const TensorFile& model, Device& device,
                                  const ExportRequest& request) const override {
    const Rule rule = Rule::fromFile(model);
    return {request.format == ModelFormat::C ? toC(rule) : toHtml(rule, device, request.name),
            fmt::format("{} channels and {} hidden units", rule.channels(), rule.hidden())};
  }
};

}  // namespace

const ModelFamily& family() {
  static const NeuralFamily only;
  return only;
}

}  // namespace kiln::neural_ca
