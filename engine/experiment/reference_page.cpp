#include "engine/experiment/reference_page.h"

#include <fmt/core.h>

#include <array>

#include "engine/base/text.h"
#include "engine/experiment/experiment.h"

namespace kiln {

namespace {

/// One value if all families that have the key agree, and otherwise that of each.
std::string defaultsOf(const std::string& key, std::vector<Experiment>& kinds) {
  std::vector<std::string> values;
  std::vector<std::string> labelled;
  const ModelFamily* previous = nullptr;
  for (Experiment& kind : kinds) {
    const Fields fields = describe(kind);
    const Field* field = findField(fields, key);
    if (!field || kind.family == previous || (!values.empty() && !field->applies)) continue;
    previous = kind.family;
    values.push_back("`" + toString(field->get()) + "`");
    labelled.push_back(kind.family->about().name + " " + values.back());
  }
  const bool agree = key == "model.kind" || std::ranges::count(values, values.front()) == std::ssize(values);
  if (!agree) return joined(labelled, ", ");
  return values.front() == "``" ? "" : values.front();
}

}  // namespace

std::string referencePage() {
  std::string page =
      "# Experiment reference\n\n"
      "An experiment is a TOML file. Every key is optional, and `task.steps` is written as `steps` under `[task]`.\n"
      "`format = 1` states the version. A file name is relative to the TOML file, or with `--set` to the working "
      "folder.\n"
      "A *live* key can change in mid-run, in the workbench or with `kiln-cli resume --set`.\n\n"
      "This page is the output of `kiln-cli keys`.\n\n"
      "| key | value | default | meaning |\n|---|---|---|---|\n";
  std::vector<Experiment> kinds = everyKindOfExperiment();
  Fields all;
  for (Experiment& kind : kinds) {
    for (const Field& field : describe(kind)) {
      if (!findField(all, field.about.key)) all.push_back(field);
    }
  }
  sortByTable(all);
  for (const Field& field : all) {
    const std::string& key = field.about.key;
    const std::string needs = field.needs.empty() ? kindNeededFor(key) : field.needs;
    page += fmt::format("| `{}`{} | {} | {} | {}{} |\n", key, field.isLive ? " (live)" : "", field.expectation(),
                        defaultsOf(key, kinds), field.about.help, needs.empty() ? "" : " Needs `" + needs + "`.");
  }
  return page;
}

}  // namespace kiln
