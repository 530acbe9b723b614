#include "engine/experiment/experiment.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "engine/base/text.h"
#include "engine/data/pictures/files.h"

namespace kiln {
namespace {

Field describeFamily(Experiment& experiment) {
  std::vector<std::string> names;
  std::vector<std::string> labels;
  for (const ModelFamily* family : modelFamilies()) {
    names.push_back(family->about().name);
    labels.push_back(family->about().label);
  }
  return {.kind = Field::Kind::Choice,
          .about = {"model.kind", "Model", "The family of model."},
          .get = [&experiment] { return FieldValue(experiment.family->about().name); },
          .put = [&experiment](const FieldValue& name) { experiment.setFamily(*findFamily(toString(name))); },
          .choices = names,
          .isEssential = true,
          .words = labels};
}

}  // namespace

void Experiment::setFamily(const ModelFamily& next) {
  if (family == &next) return;
  Setup before = family->defaults();
  Setup after = next.defaults();
  const Fields olds = describe(before.train, true);
  const Fields news = describe(after.train, true);
  const Fields own = describe(train, true);
  for (size_t i = 0; i < own.size(); ++i) {
    if (own[i].get() == olds[i].get()) own[i].put(news[i].get());
  }
  family = &next;
  model = after.model;
}

void sortByTable(Fields& fields) {
  std::ranges::stable_sort(fields, {}, [](const Field& field) {
    constexpr std::array<std::string_view, 4> tables{"task.", "data.", "model.", "train."};
    const auto* table =
        std::ranges::find_if(tables, [&](std::string_view name) { return field.about.key.starts_with(name); });
    return table == tables.end() ? -1 : table - tables.begin();
  });
}

Fields describe(Experiment& experiment) {
  Fields fields{
      Field::text({"name", "Name", "Shown on figures and in lists."}, experiment.name),
      Field::text({"description", "Description", "One line about the experiment."}, experiment.description),
      describeFamily(experiment),
  };
  const auto add = [&](Fields more) { std::ranges::move(more, std::back_inserter(fields)); };
  add(describe(experiment.train, !experiment.learnsFromData(), experiment.hasGates()));
  add(experiment.learnsFromData() ? describe(experiment.data) : describe(experiment.automaton));
  add(experiment.family->describe(experiment));
  sortByTable(fields);
  return fields;
}

std::vector<Experiment> everyKindOfExperiment() {
  std::vector<Experiment> all;
  for (const ModelFamily* family : modelFamilies()) {
    const Experiment usual(*family);
    all.push_back(usual);
    for (const automata::GoalKind& goal : automata::goalKinds()) {
      if (usual.learnsFromData() || &goal == usual.automaton.task.kind) continue;
      all.push_back(usual);
      all.back().automaton.task.setKind(goal);
    }
  }
  return all;
}

std::string kindNeededFor(const std::string& key, std::string_view help) {
  if (const automata::GoalKind* goal = automata::goalKindWith(key))
    return fmt::format("task.kind = \"{}\"", goal->name);
  std::vector<std::string> names;
  for (const ModelFamily* family : modelFamilies()) {
    Experiment usual(*family);
    const Fields fields = describe(usual);
    const Field* field = findField(fields, key);
    if (field && (help.empty() || field->about.help == help)) names.push_back('"' + family->about().name + '"');
  }
  return names.size() == modelFamilies().size() ? "" : "model.kind = " + joined(names, " or ");
}

Experiment followed(Experiment experiment) {
  if (experiment.automatic.empty()) return experiment;
  try {
    experiment.family->follow(experiment, experiment.family->read(experiment));
  } catch (const InputError&) {
    return experiment;
  }
  return experiment;
}

void trackAutomaticKeys(Experiment before, Experiment& after) {
  const std::set<std::string> earlierFollowers = before.family->followers(before);
  const Fields olds = describe(before);
  const Fields news = describe(after);
  std::set<std::string> automatic;
  for (const std::string& key : after.family->followers(after)) {
    const Field* old = findField(olds, key);
    const bool isUnchanged = !old || old->get() == findField(news, key)->get();
    if (isUnchanged && (after.automatic.contains(key) || !earlierFollowers.contains(key))) automatic.insert(key);
  }
  after.automatic = automatic;
}

Problems check(const Experiment& experiment) { return experiment.family->check(experiment); }

std::vector<Difference> differences(Experiment before, Experiment after) {
  before.data = withLabelFiles(before.data);
  after.data = withLabelFiles(after.data);
  const Fields olds = describe(before);
  std::vector<Difference> found;
  for (const Field& field : describe(after)) {
    const Field* old = findField(olds, field.about.key);
    if (!old) continue;  // Then the kind differs, which says it all.
    const std::string was = toString(old->get());
    const std::string is = toString(field.get());
    const bool file = field.kind == Field::Kind::File;
    if (was == is || (!field.applies && !field.needs.empty()) || (file && sameContent(was, is))) continue;
    const std::string change = file || field.kind == Field::Kind::Pixels ? "changed" : fmt::format("{} → {}", was, is);
    found.push_back({field.about.key, lowerCase(field.about.label) + " " + change, field.isLive});
  }
  return found;
}

}  // namespace kiln
