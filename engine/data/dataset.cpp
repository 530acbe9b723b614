#include "engine/data/dataset.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/base/numbers.h"
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/data/examples.h"

namespace kiln::data {
namespace {

/// The cases whose targets are all known.
std::vector<int> labelled(const Cases& cases, const Schema& schema, const Source& source,
                          std::vector<std::string>& notes) {
  const auto isGap = [](float value) { return std::isnan(value); };
  std::vector<int> indices;
  for (int index = 0; index < cases.count(); ++index) {
    const bool anchored = schema.goal != Goal::Forecast || !isGap(static_cast<float>(decode(schema, cases, index, 0)));
    if (schema.goal == Goal::Classify ? !cases.labels[index].empty()
                                      : anchored && std::ranges::none_of(cases.targetsOf(index), isGap))
      indices.push_back(index);
  }
  if (indices.empty()) {
    throw InputError(source.name,
                     schema.goal == Goal::Forecast
                         ? "has too few rows for the window and the horizon"
                         : "has no labels; they go in a column, in a file of their own, or in the names of folders");
  }
  if (schema.goal != Goal::Forecast && countOf(indices) < cases.count())
    notes.push_back(fmt::format("{} cases without a label are left out", cases.count() - countOf(indices)));
  return indices;
}

/// Moves a share of the indices out, and returns them. Every class keeps at least one case.
std::vector<int> holdOut(std::vector<int>& indices, double share, const Cases& cases, const Schema& schema) {
  std::vector<int> held;
  if (schema.goal == Goal::Forecast) {
    held.assign(indices.end() - std::lround(share * countOf(indices)), indices.end());
    // No value is a target on both sides of the cut.
    if (!held.empty()) std::erase_if(indices, [&](int index) { return index + schema.horizon > held.front(); });
    return held;
  }
  std::map<std::string, std::vector<int>> groups;
  for (const int index : std::exchange(indices, {}))
    groups[schema.goal == Goal::Classify ? cases.labels[index] : ""].push_back(index);
  Random random(0);
  for (auto& [label, group] : groups) {
    random.shuffle(group);
    const auto cut = group.begin() + std::min<int64_t>(std::lround(share * countOf(group)), countOf(group) - 1);
    held.insert(held.end(), group.begin(), cut);
    indices.insert(indices.end(), cut, group.end());
  }
  std::ranges::sort(indices);
  std::ranges::sort(held);
  return held;
}

void requireLearnable(const Dataset& dataset, const Source& source) {
  const Schema& schema = dataset.schema;
  const auto refuse = [&](const std::string& key, const std::string& message) {
    throw InputError({{key, message, source.name}});
  };
  if (dataset.train.count() < 2) refuse("data.train", "fewer than two cases are left to train on");
  if (schema.features() == 0) refuse("data.train", "no input ever changes");
  if (schema.goal != Goal::Classify) return;
  if (schema.classes.size() < 2)
    refuse("data.target", fmt::format("every case has the label \"{}\"", schema.classes[0]));
  if (countOf(schema.classes) > 10 && 3 * countOf(schema.classes) > 2 * dataset.train.count()) {
    refuse("data.target", fmt::format("{} has {} different values in {} cases; choose another target, or regress it",
                                      schema.target, schema.classes.size(), dataset.train.count()));
  }
}

}  // namespace

Dataset makeDataset(const Source& training, const Source* test, const Settings& settings, const Form& form) {
  Dataset dataset;
  Schema& schema = dataset.schema = chooseColumns(training, settings, form, dataset.notes);
  const Cases all = casesOf(training, schema);
  dataset.gaps = all.gaps();
  if (training.table()) {
    dataset.gaps = 0;
    for (const std::string& name : schema.columns)
      dataset.gaps += std::ranges::count(training.table()->find(name)->cells, "");
  }
  std::vector<int> indices = labelled(all, schema, training, dataset.notes);
  if (test) {
    const Cases own = casesOf(*test, schema);
    dataset.test.raw = own.subset(labelled(own, schema, *test, dataset.notes));
  } else {
    dataset.test.raw = all.subset(holdOut(indices, settings.testShare, all, schema));
  }
  dataset.validation.raw =
      all.subset(holdOut(indices, settings.validationShare / (test ? 1 : 1 - settings.testShare), all, schema));
  dataset.train.raw = all.subset(indices);
  fit(schema, dataset.train.raw, form.levels);
  requireLearnable(dataset, training);
  dataset.encodeWith(schema);

  const std::vector<float>& classes = dataset.test.encoded.targets;
  if (const auto strangers = std::ranges::count(classes, -1.F); schema.goal == Goal::Classify && strangers > 0) {
    const std::string example = dataset.test.raw.labels[std::ranges::find(classes, -1.F) - classes.begin()];
    if (strangers == std::ssize(classes))
      throw InputError(test ? test->name : training.name,
                       fmt::format("none of its labels, such as \"{}\", occurs in the training data", example));
    dataset.notes.push_back(fmt::format(
        "{} test cases have labels such as \"{}\" that training never sees, and count as wrong", strangers, example));
  }
  return dataset;
}

Dataset loadDataset(const Settings& settings, const Form& form) {
  if (settings.train.empty()) {
    Settings plain = settings;
    plain.target = plain.ignore = "";
    return makeDataset(exampleSource(settings.example), nullptr, plain, form);
  }
  const Source training = readSource(settings.train, settings.trainLabels, settings.rate);
  if (settings.test.empty()) return makeDataset(training, nullptr, settings, form);
  const Source test =
      readSource(settings.test, settings.testLabels, training.table() ? 0 : std::get<Cases>(training.content).rate);
  return makeDataset(training, &test, settings, form);
}

void Dataset::encodeWith(Schema fitted) {
  schema = std::move(fitted);
  for (Part* part : {&train, &validation, &test}) part->encoded = encode(part->raw, schema);
}

std::string Dataset::description() const {
  const Cases& cases = train.raw;
  const std::string steps = cases.shortest() == cases.longest()
                                ? std::to_string(cases.longest())
                                : fmt::format("{} to {}", cases.shortest(), cases.longest());
  const std::string channels = cases.channels == 1 ? "" : fmt::format(" in {} channels", cases.channels);
  const std::string inputs = cases.longest() == 1
                                 ? fmt::format("{} column{}", cases.channels, cases.channels == 1 ? "" : "s")
                                 : fmt::format("{} steps{}", steps, channels);
  const std::string target = parseInteger(schema.target) ? "column " + schema.target : schema.target;
  const std::string goal =
      schema.goal == Goal::Classify ? fmt::format("predict {} ({} classes)", target, schema.classes.size())
      : schema.goal == Goal::Regress
          ? "estimate " + target
          : fmt::format("forecast {} by {} step{}", target, schema.horizon, schema.horizon == 1 ? "" : "s");
  return fmt::format("{} from {}, with {} cases to train, {} to validate and {} to test{}", goal, inputs, train.count(),
                     validation.count(), test.count(),
                     gaps == 0 ? "" : fmt::format("; {} missing value{} filled in", gaps, gaps == 1 ? " is" : "s are"));
}

}  // namespace kiln::data
