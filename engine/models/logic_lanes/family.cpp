#include "engine/models/logic_lanes/family.h"

#include <fmt/format.h>

#include <cmath>

#include "engine/base/text.h"
#include "engine/gates/gate_verdict.h"
#include "engine/models/logic_lanes/model/rule.h"
#include "engine/models/logic_lanes/training/task.h"

namespace kiln::logic_lanes {
namespace {

int gateCount(const Setup& setup, const Material& material) {
  const auto& model = setup.model.as<ModelSettings>();
  const int shown = material.goal->channels();
  return model.stateStack(shown).gates() + model.pictureStack(shown).gates();
}

/// Where cells update at random, a corner waits for the slowest of the paths that lead to it.
int suitedSteps(const automata::TaskSettings& task) {
  if (!task.asynchronous()) return stepsToFill(task);
  const double steps = (stepsToFill(task) * (1 + std::sqrt(1 - task.fireRate)) + 12) / task.fireRate;
  return static_cast<int>(std::min(steps, 10000.0));
}

/// Pixel art keeps its size. A larger picture shrinks to what is learned in a few seconds.
std::array<int, 2> gridForPicture(int width, int height) {
  const double scale = std::max(width, height) <= 64 ? 1 : 40.0 / std::max(width, height);
  const auto scaled = [scale](int side) { return std::max(4, static_cast<int>(std::lround(side * scale))); };
  return {scaled(width), scaled(height)};
}

class LaneFamily final : public ModelFamily {
 public:
  [[nodiscard]] const About& about() const override {
    static const About facts{
        .name = "logic_lanes",
        .label = "Logic picture",
        .isAutomaton = true,
        .presets = {{"logic_picture", Preset::Group::Pictures, 0.1}},
        .pictureOffer =
            PictureOffer{"Logic",
                         "logic_picture",
                         {"Logic gates grow it from one seed, exactly, in up to 16 colours.",
                          "Logic gates grow it from one seed, exactly, in up to 16 colours. Fixed gates make it stay.",
                          "Logic gates grow it from one seed, exactly, in up to 16 colours. Fixed gates make it stay, "
                          "and grow back what is erased."},
                         gridForPicture}};
    return facts;
  }

  [[nodiscard]] Setup defaults() const override {
    Setup setup;
    setup.family = this;
    setup.model = OwnSettings::of(ModelSettings());
    setup.automaton.task.start = automata::Start::Seed;
    setup.train.batch = 1;
    setup.train.iterations = 4000;
    setup.train.rate = 0.8;
    setup.train.hardenThreshold = 0.02;
    setup.train.hardenIterations = 300;
    return setup;
  }

  [[nodiscard]] Fields describe(Setup& setup) const override {
    return logic_lanes::describe(setup.model.as<ModelSettings>());
  }

  [[nodiscard]] Problems check(const Setup& setup) const override {
    if (!setup.automaton.task.kind->drawsPattern)
      return {{"task.kind", "lanes grow a pattern; a rule needs the model kind logic_ca"}};
    const auto& model = setup.model.as<ModelSettings>();
    Problems problems =
        automata::check(setup.automaton, model.channels, std::max(setup.train.batch, setup.automaton.pool > 0 ? 2 : 1));
    const int shown = problems.empty() ? read(setup).goal->channels() : 1;
    std::ranges::move(logic_lanes::check(model, setup.automaton, shown), std::back_inserter(problems));
    return problems;
  }

  [[nodiscard]] bool hasGates(const Setup& /*setup*/) const override { return true; }

  [[nodiscard]] std::set<std::string> followers(const Setup& setup) const override {
    if (!setup.automaton.task.kind->drawsPattern) return {};
    std::set<std::string> keys{"task.steps",  "model.channels", "model.loop_length",  "model.layers",
                               "model.lanes", "model.votes",    "model.state_layers", "train.state_rate"};
    if (setup.automaton.task.mustStay()) keys.insert("train.damage");
    return keys;
  }

  void follow(Setup& setup, const Material& material) const override {
    auto& model = setup.model.as<ModelSettings>();
    const ModelSettings suited =
        suitedModel(*material.goal, model.loopLength > 0 || setup.automatic.contains("model.loop_length"));
    automata::TaskSettings& task = setup.automaton.task;
    setup.follow("task.steps", task.steps, suitedSteps(task));
    setup.follow("train.damage", setup.automaton.damage, usualDamage(task));
    setup.follow("model.channels", model.channels, suited.channels);
    setup.follow("model.loop_length", model.loopLength, suited.loopLength);
    setup.follow("model.state_layers", model.stateLayers, suited.stateLayers);
    setup.follow("train.state_rate", model.stateRate, suited.stateRate);
    setup.follow("model.layers", model.layers, suited.layers);
    setup.follow("model.lanes", model.lanes, suited.lanes);
    setup.follow("model.votes", model.votes, suitedVotes(model.lanes, material.goal->channels()));
  }

  [[nodiscard]] Stack stack(const Setup& setup, const Material& material) const override {
    using Role = Stack::Block::Role;
    ModelSettings model = setup.model.as<ModelSettings>();
    const Fields fields = logic_lanes::describe(model);
    const auto number = [&](const char* key, const char* name) { return Stack::Number::of(fields, key, name); };
    const int shown = material.goal ? material.goal->channels() : 1;
    const int state = std::max(1, model.stateStack(shown).outputs);
    return {.blocks = {{"Neighbours", "the inner two", 2 * int64_t{state}},
                       {"Memory", fmt::format("{} channels", model.channels), model.channels, Role::Pointwise,
                        number("model.channels", "channels")},
                       {"State", fmt::format("{} × {} gates", model.stateLayers, state), state, Role::Linear,
                        number("model.state_layers", "layers")},
                       {"Picture", fmt::format("{} layers", model.layers), model.lanes, Role::Core,
                        number("model.layers", "layers")},
                       {"Lanes", fmt::format("{} a layer", model.lanes), model.lanes, Role::Core,
                        number("model.lanes", "lanes")},
                       {"Majority", fmt::format("of {} votes", model.votes), int64_t{shown} * model.votes, Role::Sum,
                        number("model.votes", "votes")},
                       {"Colour", counted(shown, "bit"), shown}}};
  }

  int editStack(Setup& setup, const StackEdit& edit) const override {
    auto& model = setup.model.as<ModelSettings>();
    const std::array sizes{&model.channels, &model.stateLayers, &model.layers, &model.lanes, &model.votes};
    if (edit.kind == StackEdit::Kind::Resize) *sizes.at(edit.block) = static_cast<int>(std::lround(edit.number));
    return edit.block;
  }

  // The constants are fitted to the benchmarks on two cores and an H100.
  [[nodiscard]] Workload stepCost(const Setup& setup, const Material& material) const override {
    const automata::TaskSettings& task = setup.automaton.task;
    const double evaluations = static_cast<double>(gateCount(setup, material)) * task.width * task.height;
    return {2e-4 + evaluations / 1.3e9, 2e-4 + 1e-5 * stepsToFill(task),
            trainingBytes(setup.model.as<ModelSettings>(), *material.goal)};
  }

  [[nodiscard]] Assessment assess(const Setup& setup, const Material& material) const override {
    const auto& model = setup.model.as<ModelSettings>();
    return {gateCount(setup, material), "gates", "Fixed gates around them make the picture stay and heal.",
            advise(model, *material.goal, setup.train.batch)};
  }

  [[nodiscard]] std::unique_ptr<Task> makeTask(const Setup& setup, const Material& material, Device device,
                                               const TensorFile* stored) const override {
    return logic_lanes::makeTask(std::move(device), material.goal, setup.model.as<ModelSettings>(), setup.train,
                                 stored);
  }

  [[nodiscard]] Verdict diagnose(const Evidence& evidence) const override { return diagnoseGates(evidence); }

  [[nodiscard]] std::vector<Benchmark> benchmarks() const override {
    return {{"lanes", "logic_picture"}, {"lanes_large", "logic_picture", {"task.width=64", "task.height=64"}}};
  }

  [[nodiscard]] bool owns(const TensorFile& model) const override {
    return model.text("model") == "logic_ca" && model.metadata.contains("layout") && model.text("layout") == "lanes";
  }

  [[nodiscard]] std::shared_ptr<const automata::Automaton> automatonIn(const TensorFile& model) const override {
    return std::make_shared<Rule>(Rule::fromFile(model));
  }

  [[nodiscard]] std::vector<ModelFormat> formats(const TensorFile& /*model*/) const override {
    using enum ModelFormat;
    return {C, Verilog, Blif, Dot, Golly, Html};
  }
};

}  // namespace

const ModelFamily& family() {
  static const LaneFamily only;
  return only;
}

}  // namespace kiln::logic_lanes
