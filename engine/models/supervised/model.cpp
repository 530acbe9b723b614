#include "engine/models/supervised/model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace kiln::supervised {
namespace {

constexpr int modelFormat = 2;

/// A reader of format 1 would take each row of a log for a case, and a picture for a series.
int formatFor(const data::Schema& schema) { return schema.stride > 0 || schema.isOfPictures() ? modelFormat : 1; }

}  // namespace

Model::Model(Architecture architecture, data::Schema schema, uint32_t seed)
    : architecture_(std::move(architecture)), schema_(std::move(schema)) {
  Random random(seed);
  net_ = architecture_.family->makeNet(architecture_.settings, schema_, random);
  net_->visit([&](const std::string& name, const Variable& variable, Module::Role role) {
    if (role == Module::Role::Parameter) parameters_.push_back({name, variable});
  });
  if (parameters_.empty()) throw InputError({Problem{"model.layers", "has nothing to train"}});
}

Architecture architectureOf(const TensorFile& file) {
  const ModelFamily& family = familyOf(file);
  if (family.about().isAutomaton)
    throw InputError(file.source, fmt::format("holds a '{}' model, which is an automaton; run it with simulate",
                                              family.about().name));
  file.requireFormat("format", modelFormat);
  Setup setup = family.defaults();
  for (const Field& field : family.describe(setup)) {
    // Files of format 1 lack the keys of later kinds of layer.
    if (!field.applies && !file.metadata.contains(field.about.key)) continue;
    if (const auto fault = field.assignText(file.text(field.about.key)))
      throw InputError({{field.about.key, *fault, file.source}});
  }
  return Architecture(setup);
}

Model Model::fromFile(const TensorFile& file, Device& device) {
  Architecture architecture = architectureOf(file);
  data::Schema schema = data::Schema::fromJson(file.text("schema"), file.source);
  file.requireFormat("format", formatFor(schema));
  if (file.metadata.contains("reading")) schema.reading = data::readingFromJson(file.text("reading"), file.source);
  Model model(std::move(architecture), std::move(schema), 0);
  model.load(file, device);
  return model;
}

int64_t Model::parameterCount() const {
  int64_t count = 0;
  for (const auto& [name, variable] : parameters_) count += variable.size();
  return count;
}

std::map<std::string, Variable> Model::variables() const {
  std::map<std::string, Variable> all;
  net_->visit(
      [&](const std::string& name, const Variable& variable, Module::Role /*role*/) { all.emplace(name, variable); });
  return all;
}

TensorFile Model::toFile(Device& device) const {
  TensorFile file;
  file.metadata = {{"model", architecture_.family->about().name},
                   {"format", std::to_string(formatFor(schema_))},
                   {"reading", toJson(schema_.reading)},
                   {"schema", schema_.toJson()}};
  Setup setup;
  setup.model = architecture_.settings;
  for (const Field& field : architecture_.family->describe(setup))
    file.metadata[field.about.key] = toString(field.get());
  for (const auto& [name, variable] : variables()) file.tensors[name] = StoredTensor::of(device.read(variable));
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
  net_->finishLoading(device, file.source);
}

}  // namespace kiln::supervised
