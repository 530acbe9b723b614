#include "engine/experiment/experiment.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/system.h"
#include "engine/base/text.h"

namespace kiln {

Fields describe(Experiment& experiment) {
  Fields fields{
      Field::text({"name", "Name", "Shown on figures and in lists."}, experiment.name),
      Field::text({"description", "Description", "One line about the experiment."}, experiment.description),
      Field::choice({"model.kind", "Model", "The family of model."}, experiment.kind, {"logic_ca"}),
  };
  std::ranges::move(describe(experiment.train), std::back_inserter(fields));
  std::ranges::move(describe(experiment.automaton), std::back_inserter(fields));
  // Keys of one table stand together, in the order in which one designs an experiment.
  const auto rank = [](const Field& field) {
    const std::string& key = field.about.key;
    return key.starts_with("train.") ? 3 : key.starts_with("model.") ? 2 : key.starts_with("task.") ? 1 : 0;
  };
  std::ranges::stable_sort(fields, {}, rank);
  return fields;
}

Problems check(const Experiment& experiment) { return check(experiment.automaton, experiment.train.batch); }

Experiment relocated(Experiment experiment, const Path& folder) {
  for (const Field& field : describe(experiment)) {
    const Path original = toString(field.get());
    if (field.kind != Field::Kind::File || !field.applies || original.empty()) continue;
    field.put((std::filesystem::absolute(folder).lexically_normal() / (field.about.key + original.extension().string())).string());
  }
  return experiment;
}

void saveWithInputs(const Experiment& experiment, const Path& file) {
  Experiment original = experiment;
  Experiment moved = relocated(experiment, std::filesystem::absolute(file).parent_path());
  const Fields from = describe(original);
  const Fields to = describe(moved);
  for (size_t i = 0; i < from.size(); ++i) {
    if (from[i].get() != to[i].get()) replaceFile(toString(to[i].get()), readFile(toString(from[i].get())));
  }
  saveExperiment(moved, file);
}

std::vector<Difference> differences(Experiment before, Experiment after) {
  const Fields olds = describe(before);
  const Fields news = describe(after);
  std::vector<Difference> found;
  for (size_t i = 0; i < olds.size(); ++i) {
    if (olds[i].get() == news[i].get()) continue;
    found.push_back(
        {olds[i].about.key,
         fmt::format("{} {} → {}", lowerCase(olds[i].about.label), toString(olds[i].get()), toString(news[i].get())),
         olds[i].isLive});
  }
  return found;
}

std::vector<Path> presetFiles() {
  std::vector<Path> files;
  for (const char* name : {"checkerboard", "life", "checkerboard_async", "growth", "colour", "self_healing",
                           "paper/checkerboard", "paper/life", "paper/checkerboard_async", "paper/growth", "paper/colour"})
    files.push_back((dataFolder() / "experiments" / name).replace_extension(".toml"));
  return files;
}

std::string referencePage() {
  std::string page =
      "# Experiment reference\n\n"
      "An experiment is a TOML file. Every key is optional, and `task.steps` is written as `steps` under `[task]`.\n"
      "`format = 1` states the version. A file name is relative to the TOML file, or with `--set` to the working "
      "folder.\n"
      "A *live* key can change in mid-run, in the workbench or with `kiln-cli resume --set`.\n\n"
      "This page is the output of `kiln-cli keys`.\n\n"
      "| key | value | default | meaning |\n|---|---|---|---|\n";
  Experiment defaults;
  for (const Field& field : describe(defaults)) {
    const std::string value = toString(field.get());
    page += fmt::format("| `{}`{} | {} | {} | {}{} |\n", field.about.key, field.isLive ? " (live)" : "",
                        field.expectation(), value.empty() ? "" : "`" + value + "`", field.about.help,
                        field.needs.empty() ? "" : " Needs `" + field.needs + "`.");
  }
  return page;
}

}  // namespace kiln
