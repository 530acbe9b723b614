#include "engine/models/supervised/model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/models/linoss/net.h"
#include "engine/models/network/net.h"

namespace kiln::supervised {
namespace {

constexpr int modelFormat = 1;

Fields fieldsOf(Architecture& architecture) {
  return std::visit([](auto& settings) { return describe(settings); }, architecture);
}

}  // namespace

data::Form formOf(const Architecture& architecture) {
  const auto* stack = std::get_if<network::Settings>(&architecture);
  return stack ? data::Form{false, stack->encoding, stack->levels} : data::Form{.sequential = true};
}

Model::Model(Architecture architecture, data::Schema schema, uint32_t seed)
    : architecture_(std::move(architecture)), schema_(std::move(schema)) {
  Random random(seed);
  if (const auto* stack = std::get_if<network::Settings>(&architecture_))
    net_ = std::make_shared<network::Net>(*stack, schema_, random);
  else
    net_ = std::make_shared<linoss::Net>(std::get<linoss::Settings>(architecture_), schema_, random);
  net_->visit([&](const std::string& name, const Variable& variable, Module::Role role) {
    if (role == Module::Role::Parameter) parameters_.push_back({name, variable});
  });
  if (parameters_.empty()) throw InputError({Problem{"model.layers", "has nothing to train"}});
}

bool Model::isIn(const TensorFile& file) { return file.text("model") == "linoss" || file.text("model") == "network"; }

Model Model::fromFile(const TensorFile& file, Device& device) {
  if (!isIn(file))
    throw InputError(file.source, fmt::format("holds a '{}' model, not a linoss or network one", file.text("model")));
  file.requireFormat("format", modelFormat);
  Architecture architecture = file.text("model") == "linoss" ? Architecture(linoss::Settings()) : network::Settings();
  for (const Field& field : fieldsOf(architecture)) {
    if (const auto fault = field.assignText(file.text(field.about.key)))
      throw InputError({{field.about.key, *fault, file.source}});
  }
  Model model(architecture, data::Schema::fromJson(file.text("schema"), file.source), 0);
  model.load(file, device);
  return model;
}

int64_t Model::parameterCount() const {
  int64_t count = 0;
  for (const auto& [name, variable] : parameters_) count += variable.size();
  return count;
}

bool Model::hasGates() const {
  const auto* stack = dynamic_cast<const network::Net*>(net_.get());
  return stack && !stack->logic().empty();
}

double parametersFor(const Architecture& architecture, const data::Schema& schema) {
  if (const auto* settings = std::get_if<linoss::Settings>(&architecture))
    return settings->blockParameters() + static_cast<double>(settings->hidden) * (schema.features() + schema.outputs());
  double width = static_cast<double>(schema.length) * schema.features();
  double total = 0;
  for (const network::Layer& layer : network::parseLayers(std::get<network::Settings>(architecture).layers)) {
    if (!layer.form().whole) continue;
    total += layer.number * (layer.kind == network::Layer::Kind::Linear ? width : gateOperations);
    width = layer.number;
  }
  return total + width * schema.outputs();
}

int64_t activationsFor(const Architecture& architecture, const data::Schema& schema, int length) {
  int64_t total = int64_t{length} * schema.features() * 2;
  if (const auto* settings = std::get_if<linoss::Settings>(&architecture))
    return total + int64_t{length} * (settings->blocks + 1) * (6 * settings->hidden + 4 * settings->oscillators);
  for (const network::Layer& layer : network::parseLayers(std::get<network::Settings>(architecture).layers))
    total += layer.form().whole ? 8 * static_cast<int64_t>(layer.number) : 0;
  return total;
}

TensorFile Model::toFile(Device& device) const {
  TensorFile file;
  file.metadata = {{"model", architecture_.index() == 0 ? "linoss" : "network"},
                   {"format", std::to_string(modelFormat)},
                   {"schema", schema_.toJson()}};
  Architecture copy = architecture_;
  for (const Field& field : fieldsOf(copy)) file.metadata[field.about.key] = toString(field.get());
  net_->visit([&](const std::string& name, const Variable& variable, Module::Role /*role*/) {
    file.tensors[name] = StoredTensor::of(device.read(variable));
  });
  return file;
}

void Model::load(const TensorFile& file, Device& device) const {
  net_->visit([&](const std::string& name, const Variable& variable, Module::Role /*role*/) {
    const Array values = file.array(name, variable.type());
    if (variable.dtype() == DType::F32 &&
        !std::ranges::all_of(values.floats(), [](float value) { return std::isfinite(value); }))
      throw InputError(file.source, fmt::format("the tensor {} holds NaN or infinity", name));
    device.write(variable, values);
  });
  if (!hasGates()) return;
  for (const network::Net::Logic& logic : dynamic_cast<const network::Net&>(*net_).logic()) {
    const Array wires = device.read(logic.layer->wires);
    if (std::ranges::min(wires.ints()) < 0 || std::ranges::max(wires.ints()) >= logic.inputs)
      throw InputError(file.source, fmt::format("a layer's wires name inputs beyond the {} that it has", logic.inputs));
  }
}

}  // namespace kiln::supervised
