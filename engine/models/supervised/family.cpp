#include "engine/models/supervised/family.h"

#include <fmt/format.h>

#include "engine/models/supervised/model.h"
#include "engine/models/supervised/task.h"
#include "engine/models/supervised/verdict.h"

namespace kiln::supervised {

Setup Family::setupOf(OwnSettings model, data::Example example, int batch, double rate) const {
  Setup setup;
  setup.family = this;
  setup.model = std::move(model);
  setup.data.example = example;
  setup.train = {.iterations = 1500,
                 .batch = batch,
                 .rate = rate,
                 .beta2 = 0.999,
                 .weightDecay = 0,
                 .normaliseGradient = false,
                 .harden = false,
                 .rescue = false,
                 .checkEvery = 50};
  return setup;
}

Stack::Block Family::outputBlock(std::string name, const data::Schema* schema) {
  if (!schema) return {std::move(name), "", 1};
  const char* unit = schema->goal == data::Goal::Classify ? " classes" : "";
  return {std::move(name), fmt::format("{}{}", schema->outputs(), unit), schema->outputs()};
}

Material Family::read(const Setup& setup) const {
  return {.data = std::make_shared<data::Dataset>(loadDataset(setup.data, formOf(setup.model)))};
}

// The constants are fitted to the benchmarks on two cores and an H200.
Workload Family::stepCost(const Setup& setup, const Material& material) const {
  const data::Dataset& dataset = *material.data;
  const bool sequential = formOf(setup.model).sequential;
  const double parameters = parametersFor(setup.model, dataset.schema);
  const double products =
      std::min(setup.train.batch, dataset.train.count()) * multiplicationsFor(setup.model, dataset.schema);
  return {2e-5 + 1e-8 * parameters + 1.5e-10 * products, sequential ? 4e-4 : 2e-4,
          trainingBytes(Architecture(setup), dataset, setup.train.batch)};
}

Assessment Family::assess(const Setup& setup, const Material& material) const {
  const Model model(Architecture(setup), material.data->schema, 0);
  Assessment assessment{model.parameterCount(), "parameters"};
  if (model.hasGates() && setup.train.rate < 0.01)
    assessment.advice.push_back({"train.rate", "logic gates need a high rate, such as 0.05"});
  return assessment;
}

std::unique_ptr<Task> Family::makeTask(const Setup& setup, const Material& material, Device device,
                                       const TensorFile* stored) const {
  return supervised::makeTask(std::move(device), Architecture(setup), material.data, setup.train, stored);
}

Verdict Family::diagnose(const Evidence& evidence) const { return supervised::diagnose(evidence); }

}  // namespace kiln::supervised
