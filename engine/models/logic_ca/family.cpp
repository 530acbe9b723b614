#include "engine/models/logic_ca/family.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "engine/base/text.h"
#include "engine/gates/gate_verdict.h"
#include "engine/models/logic_ca/model/fit_layer_widths.h"
#include "engine/models/logic_ca/model/logicars.h"
#include "engine/models/logic_ca/model/rule.h"
#include "engine/models/logic_ca/training/task.h"

namespace kiln::logic_ca {
namespace {

/// A pattern learns to stay from a pool of its own end states, and to heal from holes in them.
void followBehaviour(Setup& setup) {
  automata::Settings& settings = setup.automaton;
  const bool heals = settings.task.behaviour == automata::Behaviour::Heal;
  setup.follow("train.scored_steps", settings.scoredSteps, std::min(4, settings.task.steps));
  setup.follow("train.extra_steps", settings.extraSteps, 4);
  setup.follow("train.batch", setup.train.batch, heals ? 3 : 2);
  setup.follow("train.pool", settings.pool, std::max(heals ? 16 : 8, setup.train.batch));
  setup.follow("train.damage", settings.damage, usualDamage(settings.task));
}

class LogicFamily final : public ModelFamily {
 public:
  [[nodiscard]] const About& about() const override {
    using enum Preset::Group;
    static const About facts{.name = "logic_ca",
                             .label = "Logic automaton",
                             .isAutomaton = true,
                             .presets = {{"checkerboard", Patterns, 13},
                                         {"life", Patterns, 1},
                                         {"examples", Patterns, 0.2},
                                         {"checkerboard_async", Patterns, 16},
                                         {"growth", Pictures, 21},
                                         {"colour", Pictures, 21},
                                         {"self_healing", Patterns, 4},
                                         {"paper/checkerboard", Published},
                                         {"paper/life", Published},
                                         {"paper/checkerboard_async", Published},
                                         {"paper/growth", Published},
                                         {"paper/colour", Published}}};
    return facts;
  }

  [[nodiscard]] Setup defaults() const override {
    Setup setup;
    setup.family = this;
    setup.model = OwnSettings::of(ModelSettings());
    return setup;
  }

  [[nodiscard]] Fields describe(Setup& setup) const override {
    return logic_ca::describe(setup.model.as<ModelSettings>(), setup.automaton);
  }

  [[nodiscard]] Problems check(const Setup& setup) const override {
    const auto& model = setup.model.as<ModelSettings>();
    Problems problems = automata::check(setup.automaton, model.channels, setup.train.batch);
    std::ranges::move(logic_ca::check(model), std::back_inserter(problems));
    return problems;
  }

  [[nodiscard]] bool hasGates(const Setup& /*setup*/) const override { return true; }

  [[nodiscard]] std::set<std::string> followers(const Setup& setup) const override {
    if (setup.automaton.task.mustStay())
      return {"train.scored_steps", "train.extra_steps", "train.pool", "train.damage", "train.batch"};
    if (!setup.automaton.task.kind->bringsStarts) return {};
    return {"task.boundary", "model.channels", "model.update", "train.batch"};
  }

  void follow(Setup& setup, const Material& material) const override {
    if (setup.automaton.task.mustStay()) {
      followBehaviour(setup);
      return;
    }
    constexpr double valuesInABatch = 256;
    const automata::Goal& goal = *material.goal;
    auto& model = setup.model.as<ModelSettings>();
    Boundary& boundary = setup.automaton.task.boundary;
    if (setup.automatic.contains("task.boundary")) boundary = goal.likelyBoundary().value_or(boundary);
    if (setup.automatic.contains("model.channels")) model.channels = goal.channels();
    if (setup.automatic.contains("model.update")) {
      model.update.assign(12, std::max(128, 64 * model.channels));
      model.update.push_back(model.channels);
      model.update = fittedUpdateLayers(model);
    }
    if (setup.automatic.contains("train.batch")) {
      const double cases = std::ceil(valuesInABatch * goal.channels() / goal.scoredPerCase());
      setup.train.batch = static_cast<int>(std::min(cases, valuesInABatch));
    }
  }

  void keepConsistent(const Setup& before, Setup& after) const override {
    auto& model = after.model.as<ModelSettings>();
    if (model.channels != before.model.as<ModelSettings>().channels) model.update.back() = model.channels;
  }

  // The constants are fitted to the benchmarks on two cores and an H200.
  [[nodiscard]] Workload stepCost(const Setup& setup, const Material& material) const override {
    const auto& model = setup.model.as<ModelSettings>();
    const automata::Settings settings = setup.automaton.onGridOf(*material.goal);
    const double steps = settings.longestRollout();
    const double updates = material.goal->updatesPerCase() * setup.train.batch * steps;
    const double evaluations = updates * static_cast<double>(model.gatesPerCell());
    return {2e-7 * static_cast<double>(model.gateCount()) + evaluations / 3e9, 1e-4 + 1.5e-5 * steps,
            static_cast<double>(trainingBytes(settings, model, setup.train.batch))};
  }

  [[nodiscard]] Assessment assess(const Setup& setup, const Material& material) const override {
    const auto& model = setup.model.as<ModelSettings>();
    return {model.gateCount(), "gates", fmt::format("Each cell evaluates {} in a step.", model.gatesPerCell()),
            advise(setup.automaton, *material.goal)};
  }

  [[nodiscard]] std::unique_ptr<Task> makeTask(const Setup& setup, const Material& material, Device device,
                                               const TensorFile* stored) const override {
    return logic_ca::makeTask(std::move(device), material.goal, setup.model.as<ModelSettings>(), setup.train, stored);
  }

  [[nodiscard]] Verdict diagnose(const Evidence& evidence) const override { return diagnoseGates(evidence); }

  [[nodiscard]] std::vector<Benchmark> benchmarks() const override {
    return {{"life", "paper/life"},
            {"checkerboard", "paper/checkerboard"},
            {"checkerboard_async", "paper/checkerboard_async"},
            {"growth", "paper/growth"},
            {"colour", "paper/colour"},
            {"checkerboard_large", "paper/checkerboard", {"task.width=64", "task.height=64", "train.batch=4"}}};
  }

  [[nodiscard]] bool owns(const TensorFile& model) const override {
    return ModelFamily::owns(model) && !(model.metadata.contains("layout") && model.text("layout") == "lanes");
  }

  [[nodiscard]] std::optional<TensorFile> imported(const Path& file) const override {
    if (lowerCase(file.extension().string()) != ".json") return std::nullopt;
    return fromLogicars(readFile(file, 256 << 20), file.string());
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
  static const LogicFamily only;
  return only;
}

}  // namespace kiln::logic_ca
