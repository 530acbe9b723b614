#include "engine/models/network/net.h"

#include <fmt/format.h>

#include "engine/models/network/gates/graph.h"
#include "engine/models/network/gates/reach.h"
#include "engine/models/supervised/tiles.h"

namespace kiln::network {
namespace {

/// A module that sees the flat values of each case as [height, width, channels].
class OnPictures final : public Module {
 public:
  OnPictures(std::shared_ptr<const Module> inner, const Extent& extent) : inner_(std::move(inner)), extent_(extent) {}

  Tensor operator()(const Tensor& x, Pass& pass) const override {
    const Tensor pictures = reshape(x, {x.size(0), extent_.height, extent_.width, extent_.channels});
    return reshape((*inner_)(pictures, pass), {x.size(0), -1});
  }
  void visit(const Visitor& visitor) const override { inner_->visit(visitor); }

 private:
  std::shared_ptr<const Module> inner_;
  Extent extent_;
};

/// What does not divide among the groups is left over. For a number, the sum is counted from half of the group.
/// It also takes sums that the layer before has made, which are groups of one.
std::shared_ptr<const Module> groupSum(const PlannedLayer& plan, data::Goal goal) {
  const int64_t groups = plan.output.values();
  const int64_t each = plan.input.values() / groups;
  const double temperature = plan.layer.number;
  const double middle = goal == data::Goal::Classify ? 0 : static_cast<double>(each) / 2;
  return std::make_shared<Activation>([=](const Tensor& x) {
    if (x.size(1) == groups) return (x - middle) / temperature;
    return (sum(reshape(slice(x, 1, 0, each * groups), {-1, groups, each}), 2) - middle) / temperature;
  });
}

std::shared_ptr<const Module> moduleOf(const PlannedLayer& plan, data::Goal goal, Random& random) {
  using Kind = Layer::Kind;
  using Function = Tensor (*)(const Tensor&);
  const Layer& layer = plan.layer;
  const Extent& input = plan.input;
  const auto onPictures = [&](std::shared_ptr<const Module> module) -> std::shared_ptr<const Module> {
    if (!input.isPicture) return module;
    return std::make_shared<OnPictures>(std::move(module), input);
  };
  const auto pooling = [&, size = layer.count()](Tensor (*pool)(const Tensor&, int64_t)) {
    return onPictures(std::make_shared<Activation>([pool, size](const Tensor& x) { return pool(x, size); }));
  };
  switch (layer.kind) {
    case Kind::Linear: return std::make_shared<Linear>(input.values(), layer.count(), random);
    case Kind::Relu: return std::make_shared<Activation>(relu);
    case Kind::Gelu: return std::make_shared<Activation>(gelu);
    case Kind::Tanh: return std::make_shared<Activation>(Function{tanh});
    case Kind::Sigmoid: return std::make_shared<Activation>(sigmoid);
    case Kind::LayerNorm: return std::make_shared<LayerNorm>(input.values(), normEpsilon);
    case Kind::BatchNorm: return onPictures(std::make_shared<BatchNorm>(input.channels, /*momentum=*/0.9, normEpsilon));
    case Kind::Dropout: return std::make_shared<Dropout>(layer.number);
    case Kind::GroupSum: return groupSum(plan, goal);
    case Kind::Conv:
      return onPictures(std::make_shared<Conv2d>(input.channels, layer.count(), layer.field, random, layer.padding()));
    case Kind::MaxPool: return pooling(maxPool2d);
    case Kind::MeanPool: return pooling(meanPool2d);
    case Kind::Logic:
    case Kind::Wired:
    case Kind::Forest:
    case Kind::Trees: break;
  }
  return nullptr;
}

}  // namespace

bool isCircuit(const Settings& settings) {
  const std::vector<Layer> layers = readableLayers(settings).value_or(std::vector<Layer>());
  if (settings.encoding == data::Encoding::Scaled || layers.size() < 2) return false;
  return layers.back().kind == Layer::Kind::GroupSum &&
         std::ranges::count_if(layers, &Layer::isOfGates) == std::ssize(layers) - 1;
}

Net::Net(const Settings& settings, const data::Schema& schema, Random& random) : settings_(settings) {
  bool anyLearns = false;
  for (const PlannedLayer& plan : planLayers(settings, schema)) {
    Stage& stage = stages_.emplace_back(Stage{plan, moduleOf(plan, schema.goal, random)});
    if (plan.trees) stage.gates.emplace(*plan.trees, anyLearns, random);
    anyLearns = anyLearns || stage.gates || !stage.module->parameters().empty();
  }
}

bool Net::sumsGroups(const Stage& stage) const {
  return &stage + 1 == &stages_.back() && stages_.back().plan.layer.kind == Layer::Kind::GroupSum &&
         stage.plan.layer.kind != Layer::Kind::Trees;
}

Tensor Net::runGates(const Stage& stage, const Tensor& tiles, const Tensor& progress, const Pass& pass) const {
  const GateLayer& gates = stage.gates.value();
  const int groups = sumsGroups(stage) ? static_cast<int>(stages_.back().plan.output.values()) : 0;
  if (!pass.training && !pass.softGates) return gates.hard(tiles, groups);
  const double share = settings_.hardening;
  return gates.soft(tiles, share > 0 ? clip(1 - (1 - progress) / share, 0, 1) : Tensor(0.0), groups);
}

Tensor Net::operator()(const supervised::Feed& feed, Pass& pass) const {
  const int64_t batch = feed.values.size(1);
  Tensor rows = reshape(swapAxes(feed.values, 0, 1), {batch, -1});
  std::optional<Tensor> tiles = feed.tiles;
  for (const Stage& stage : stages_) {
    if (stage.gates) {
      tiles = runGates(stage, tiles ? *tiles : supervised::tiled(rows), feed.progress, pass);
      rows = supervised::untiled(*tiles, batch);
    } else {
      rows = (*stage.module)(rows, pass);
      tiles.reset();
    }
  }
  return rows;
}

void Net::visit(const Module::Visitor& visitor) const {
  for (size_t index = 0; index < stages_.size(); ++index) {
    const auto named = [&](const std::string& name, const Variable& variable, Module::Role role) {
      visitor(fmt::format("layers.{}.{}", index, name), variable, role);
    };
    const Stage& stage = stages_[index];
    if (stage.gates)
      stage.gates->visit(named);
    else
      stage.module->visit(named);
  }
}

void Net::finishLoading(Device& device, const std::string& source) const {
  for (const Stage& stage : stages_) {
    if (stage.gates) stage.gates->noteWires(device, source);
  }
}

bool Net::hasGates() const {
  return std::ranges::any_of(stages_, [](const Stage& stage) { return stage.gates.has_value(); });
}

GateGraph Net::gates(Device& device) const { return gateGraphOf(*this, device); }

std::shared_ptr<const SheetProbe> Net::sheets(Device& device, const data::Schema& schema) const {
  return schema.isOfPictures() && isCircuit(settings_) ? pixelsRead(*this, device, schema) : nullptr;
}

std::vector<HardLayer> Net::hardLayers(Device& device) const {
  std::vector<HardLayer> layers;
  for (const Stage& stage : stages_) {
    if (stage.gates) std::ranges::move(stage.gates->unrolled(device), std::back_inserter(layers));
  }
  return layers;
}

// The last candidates need time to prove themselves.
supervised::Net::Rewirer Net::rewirer(Device& device, const supervised::MomentsOf& momentsOf,
                                      const RandomKey& key) const {
  static constexpr double lastProgress = 0.8;
  const Input step({}, DType::I32);
  RandomKey own{key.seed, key.stream, step};
  std::vector<Update> updates;
  for (const Stage& stage : stages_) {
    if (!stage.gates || !stage.gates->learnsWires()) continue;
    ++own.stream;
    std::ranges::move(stage.gates->redraw(stage.plan.input, momentsOf, own), std::back_inserter(updates));
  }
  if (updates.empty() || settings_.redrawEvery == 0) return {};
  return [this, &device, step, program = std::make_shared<Program>(device.compile({}, updates))](int iteration,
                                                                                                 double progress) {
    if (iteration % settings_.redrawEvery != 0 || progress > lastProgress) return;
    program->set(step, iteration);
    program->run();
    for (const Stage& stage : std::span(stages_).subspan(1)) {
      if (stage.gates && stage.gates->learnsWires()) stage.gates->noteWires(device, "");
    }
  };
}

}  // namespace kiln::network
