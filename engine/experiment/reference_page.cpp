#include "engine/experiment/reference_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/experiment/experiment.h"

namespace kiln {

namespace {

/// Two families may use one key for settings of their own.
bool isSameSetting(const Field& a, const Field& b) {
  return a.about.key == b.about.key && a.about.help == b.about.help;
}

/// One value if all families that have the setting agree, and otherwise that of each.
std::string defaultsOf(const Field& setting, std::vector<Experiment>& kinds) {
  const std::string& key = setting.about.key;
  std::vector<std::string> values;
  std::vector<std::string> labelled;
  const ModelFamily* previous = nullptr;
  for (Experiment& kind : kinds) {
    const Fields fields = describe(kind);
    const Field* field = findField(fields, key);
    if (!field || !isSameSetting(*field, setting)) continue;
    if (kind.family == previous || (!values.empty() && !field->applies)) continue;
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
      if (std::ranges::none_of(all, [&](const Field& seen) { return isSameSetting(seen, field); }))
        all.push_back(field);
    }
  }
  sortByTable(all);
  for (const Field& field : all) {
    const std::string& key = field.about.key;
    const std::string needs = field.needs.empty() ? kindNeededFor(key, field.about.help) : field.needs;
    page += fmt::format("| `{}`{} | {} | {} | {}{} |\n", key, field.isLive ? " (live)" : "", field.expectation(),
                        defaultsOf(field, kinds), field.about.help, needs.empty() ? "" : " Needs `" + needs + "`.");
  }
  return page;
}

}  // namespace kiln
