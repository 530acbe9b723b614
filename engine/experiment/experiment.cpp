#include "engine/experiment/experiment.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/base/text.h"

namespace kiln {

supervised::Architecture Experiment::architecture() const {
  return kind == ModelKind::Linoss ? supervised::Architecture(linoss) : network;
}

bool Experiment::hasGates() const {
  return kind == ModelKind::Network ? lowerCase(network.layers).find("logic") != std::string::npos
                                    : kind == ModelKind::LogicCa;
}

Experiment defaultExperiment(ModelKind kind) {
  Experiment experiment;
  experiment.kind = kind;
  if (kind == ModelKind::LogicCa) return experiment;
  experiment.data.example = kind == ModelKind::Linoss ? data::Example::Tones : data::Example::Spirals;
  experiment.train = {.iterations = 1500,
                      .batch = kind == ModelKind::Linoss ? 16 : 64,
                      .rate = kind == ModelKind::Linoss ? 0.001 : 0.003,
                      .beta2 = 0.999,
                      .weightDecay = 0,
                      .normaliseGradient = false,
                      .harden = false,
                      .rescue = false,
                      .checkEvery = 50};
  return experiment;
}

Fields describe(Experiment& experiment) {
  Fields fields{
      Field::text({"name", "Name", "Shown on figures and in lists."}, experiment.name),
      Field::text({"description", "Description", "One line about the experiment."}, experiment.description),
      Field::choice({"model.kind", "Model", "The family of model."}, experiment.kind,
                    {"logic_ca", "linoss", "network"}),
  };
  const auto add = [&](Fields more, bool applies, const std::string& needs) {
    for (Field& field : more) fields.push_back(applies ? std::move(field) : std::move(field).when(false, needs));
  };
  add(describe(experiment.train, !experiment.learnsFromData()), true, "");
  add(describe(experiment.automaton), !experiment.learnsFromData(), "model.kind = \"logic_ca\"");
  add(describe(experiment.data), experiment.learnsFromData(), "model.kind = \"linoss\" or \"network\"");
  add(describe(experiment.linoss), experiment.kind == ModelKind::Linoss, "model.kind = \"linoss\"");
  add(describe(experiment.network), experiment.kind == ModelKind::Network, "model.kind = \"network\"");
  // Keys of one table stand together, in the order in which one designs an experiment.
  const auto rank = [](const Field& field) {
    const std::string& key = field.about.key;
    return key.starts_with("train.")   ? 4
           : key.starts_with("model.") ? 3
           : key.starts_with("data.")  ? 2
           : key.starts_with("task.")  ? 1
                                       : 0;
  };
  std::ranges::stable_sort(fields, {}, rank);
  return fields;
}

Problems check(const Experiment& experiment) {
  if (!experiment.learnsFromData()) return check(experiment.automaton, experiment.train.batch);
  Problems problems = check(experiment.data);
  if (experiment.kind == ModelKind::Network) std::ranges::move(check(experiment.network), std::back_inserter(problems));
  if (experiment.kind == ModelKind::Linoss) std::ranges::move(check(experiment.linoss), std::back_inserter(problems));
  return problems;
}

std::vector<Difference> differences(Experiment before, Experiment after) {
  const Fields olds = describe(before);
  const Fields news = describe(after);
  std::vector<Difference> found;
  for (size_t i = 0; i < olds.size(); ++i) {
    const Field& field = news[i];
    const std::string was = toString(olds[i].get());
    const std::string is = toString(field.get());
    const bool file = field.kind == Field::Kind::File;
    if (was == is || (!field.applies && !field.needs.empty()) || (file && sameContent(was, is))) continue;
    const std::string change = file || field.kind == Field::Kind::Pixels ? "changed" : fmt::format("{} → {}", was, is);
    found.push_back({field.about.key, lowerCase(field.about.label) + " " + change, field.isLive});
  }
  return found;
}

}  // namespace kiln
