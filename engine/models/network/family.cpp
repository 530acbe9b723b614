#include "engine/models/network/family.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "engine/base/numbers.h"
#include "engine/base/text.h"
#include "engine/models/network/benchmarks.h"
#include "engine/models/network/export/c_source.h"
#include "engine/models/network/export/circuit.h"
#include "engine/models/network/export/classifier.h"
#include "engine/models/network/net.h"

namespace kiln::network {
namespace {

/// The sum of something over the layers.
template <class Of>
double totalOver(const OwnSettings& model, const data::Schema& schema, const Of& of) {
  double total = 0;
  for (const PlannedLayer& plan : planLayers(model.as<Settings>(), schema))
    total += static_cast<double>(std::invoke(of, plan));
  return total;
}

/// Roughly the floats that a layer keeps of one case. Gates that a group sum follows keep none.
int64_t activationsOf(const PlannedLayer& plan) {
  const Extent& output = plan.output;
  if (plan.trees) return 2 * plan.input.values();
  const int64_t patches =
      plan.layer.kind == Layer::Kind::Conv ? plan.parameters / output.channels * output.height * output.width : 0;
  return plan.layer.form().whole ? 8 * output.values() + 2 * patches : 0;
}

Stack::Block blockOf(const Layer& layer, int64_t inputs, int64_t outputs) {
  using Role = Stack::Block::Role;
  const Layer::Form& form = layer.form();
  Stack::Block block{.name = form.label, .detail = "", .width = inputs, .role = Role::Pointwise, .removable = true};
  if (form.number) {
    block.number = {form.number, layer.number, form.low, form.high, form.whole};
    block.detail = fmt::format("{:g}", layer.number);
  }
  if (form.slides) block.detail += fmt::format(" of {0}×{0}", layer.field);
  if (form.whole && !layer.isPooling()) {
    block.width = std::lround(layer.number);
    block.role = layer.isOfGates() ? Role::Core : Role::Linear;
  } else if (layer.kind == Layer::Kind::GroupSum) {
    block.width = outputs;
    block.role = Role::Sum;
    block.detail.insert(0, "÷ ");
  }
  return block;
}

class NetworkFamily final : public supervised::Family {
 public:
  [[nodiscard]] const About& about() const override {
    static const About facts{
        .name = "network",
        .label = "Network",
        .presets = {{"network", Preset::Group::Data, 0.2},
                    {"logic_network", Preset::Group::Data, 5},
                    {"picture_classifier", Preset::Group::Classifiers, 90},
                    {"picture_network", Preset::Group::Classifiers, 60},
                    {"mnist", Preset::Group::Classifiers, 40},
                    {"mnist_trees", Preset::Group::Classifiers, 1200}},
        .offers = {{"Network"}, {.label = "Logic network", .preset = "logic_network", .hasGates = true}},
        .sheetsTitle = "Pixels"};
    return facts;
  }

  [[nodiscard]] Setup defaults() const override {
    return setupOf(OwnSettings::of(Settings()), data::Example::Spirals, 64, 0.003);
  }

  [[nodiscard]] Fields describe(Setup& setup) const override { return network::describe(setup.model.as<Settings>()); }

  [[nodiscard]] Problems check(const Setup& setup) const override {
    Problems problems = data::check(setup.data);
    std::ranges::move(network::check(setup.model.as<Settings>()), std::back_inserter(problems));
    return problems;
  }

  [[nodiscard]] bool hasGates(const Setup& setup) const override {
    const auto layers = readableLayers(setup.model.as<Settings>());
    return layers && std::ranges::any_of(*layers, &Layer::isOfGates);
  }

  [[nodiscard]] bool hasSheets(const Setup& setup) const override {
    return isCircuit(setup.model.as<Settings>()) && setup.data.isForPictures();
  }

  [[nodiscard]] data::Form formOf(const OwnSettings& model) const override {
    return {false, model.as<Settings>().encoding, model.as<Settings>().levels};
  }

  [[nodiscard]] double parametersFor(const OwnSettings& model, const data::Schema& schema) const override {
    return totalOver(model, schema, &PlannedLayer::parameters);
  }

  [[nodiscard]] double multiplicationsFor(const OwnSettings& model, const data::Schema& schema) const override {
    return totalOver(model, schema, &PlannedLayer::multiplications);
  }

  [[nodiscard]] int64_t activationsFor(const OwnSettings& model, const data::Schema& schema,
                                       int /*length*/) const override {
    return std::llround(totalOver(model, schema, activationsOf));
  }

  [[nodiscard]] std::vector<Benchmark> benchmarks() const override { return pictureBenchmarks(); }

  [[nodiscard]] std::shared_ptr<const supervised::Net> makeNet(const OwnSettings& model, const data::Schema& schema,
                                                               Random& random) const override {
    return std::make_shared<Net>(model.as<Settings>(), schema, random);
  }

  [[nodiscard]] Stack stack(const Setup& setup, const Material& material) const override {
    const data::Schema* schema = material.data ? &material.data->schema : nullptr;
    Stack stack{.blocks = {{"Inputs", "", 1}}, .isReorderable = true};
    if (schema) {
      const int64_t inputs = int64_t{schema->features()} * schema->length;
      const bool bits = setup.model.as<Settings>().encoding != data::Encoding::Scaled;
      stack.blocks[0] = {"Inputs", fmt::format("{}{}", inputs, bits ? " bits" : ""), inputs};
    }
    if (const std::optional<std::vector<Layer>> layers = readableLayers(setup.model.as<Settings>())) {
      for (const Layer& layer : *layers)
        stack.blocks.push_back(blockOf(layer, stack.blocks.back().width, schema ? schema->outputs() : 1));
      for (const Layer::Form& form : Layer::forms()) stack.additions.push_back({form.word, form.label});
    }
    const bool summed = stack.blocks.back().role == Stack::Block::Role::Sum;
    stack.blocks.push_back(outputBlock(summed ? "Outputs" : "Linear head", schema));
    return stack;
  }

  int editStack(Setup& setup, const StackEdit& edit) const override {
    std::vector<Layer> layers = parseLayers(setup.model.as<Settings>().layers);
    int selected = edit.block;
    switch (edit.kind) {
      case StackEdit::Kind::Add: {
        const auto kind = static_cast<Layer::Kind>(edit.other);
        selected = kind == Layer::Kind::GroupSum ? countOf(layers) : std::min(edit.block + 1, countOf(layers));
        layers.insert(layers.begin() + selected, {kind, Layer{kind}.form().usual});
        break;
      }
      case StackEdit::Kind::Remove: layers.erase(layers.begin() + edit.block); break;
      case StackEdit::Kind::Swap:
        std::swap(layers.at(edit.block), layers.at(edit.other));
        selected = edit.other;
        break;
      case StackEdit::Kind::Resize: layers.at(edit.block).number = edit.number; break;
    }
    setup.model.as<Settings>().layers = toString(layers);
    return selected;
  }

  [[nodiscard]] Circuit circuitIn(const TensorFile& model, Device& device, bool /*neededOnly*/,
                                  const Effort& effort) const override {
    const auto loaded = supervised::Model::fromFile(model, device);
    if (!isCircuit(loaded.architecture().settings.as<Settings>())) {
      throw InputError(
          model.source,
          "is not a circuit, which takes thermometer or one-hot inputs, only logic layers, and a group sum");
    }
    return circuitOf(loaded, device, effort);
  }

  [[nodiscard]] std::vector<ModelFormat> formats(const TensorFile& model) const override {
    const supervised::Architecture architecture = supervised::architectureOf(model);
    if (!isCircuit(architecture.settings.as<Settings>())) return {ModelFormat::C};
    std::vector all{ModelFormat::C, ModelFormat::Verilog, ModelFormat::Blif, ModelFormat::Dot};
    if (isClassifier(architecture, data::Schema::fromJson(model.text("schema"), model.source)))
      all.push_back(ModelFormat::Html);
    return all;
  }

  [[nodiscard]] Exported exported(const TensorFile& model, Device& device,
                                  const ExportRequest& request) const override {
    if (request.format == ModelFormat::Blif || request.format == ModelFormat::Dot)
      return Family::exported(model, device, request);
    const auto loaded = supervised::Model::fromFile(model, device);
    if (!isClassifier(loaded.architecture(), loaded.schema()))
      return request.format == ModelFormat::C ? toC(loaded, device, request.effort)
                                              : Family::exported(model, device, request);
    const Classifier classifier(loaded, device, request.effort);
    if (request.format == ModelFormat::Verilog)
      return classifierInVerilog(classifier, loaded, device, request.examples.get());
    return request.format == ModelFormat::C ? classifierInC(classifier) : classifierPage(classifier, request);
  }
};

}  // namespace

const ModelFamily& family() {
  static const NetworkFamily only;
  return only;
}

}  // namespace kiln::network
