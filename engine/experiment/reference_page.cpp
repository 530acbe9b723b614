#include "engine/experiment/reference_page.h"

#include <fmt/core.h>

#include <array>

#include "engine/experiment/experiment.h"

namespace kiln {

std::string referencePage() {
  std::string page =
      "# Experiment reference\n\n"
      "An experiment is a TOML file. Every key is optional, and `task.steps` is written as `steps` under `[task]`.\n"
      "`format = 1` states the version. A file name is relative to the TOML file, or with `--set` to the working "
      "folder.\n"
      "A *live* key can change in mid-run, in the workbench or with `kiln-cli resume --set`.\n\n"
      "This page is the output of `kiln-cli keys`.\n\n"
      "| key | value | default | meaning |\n|---|---|---|---|\n";
  std::array defaults{defaultExperiment(ModelKind::LogicCa), defaultExperiment(ModelKind::Linoss),
                      defaultExperiment(ModelKind::Network)};
  const std::array all{describe(defaults[0]), describe(defaults[1]), describe(defaults[2])};
  for (size_t i = 0; i < all[0].size(); ++i) {
    const Field& field = all[0][i];
    const auto quoted = [&](size_t kind) { return "`" + toString(all.at(kind)[i].get()) + "`"; };
    std::string value = quoted(0) == "``" ? "" : quoted(0);
    if (field.about.key != "model.kind" && all[1][i].applies && (quoted(1) != quoted(0) || quoted(2) != quoted(0)))
      value = fmt::format("{}linoss {}, network {}", field.applies || field.needs.empty() ? value + "; " : "",
                          quoted(1), quoted(2));
    page += fmt::format("| `{}`{} | {} | {} | {}{} |\n", field.about.key, field.isLive ? " (live)" : "",
                        field.expectation(), value, field.about.help,
                        field.needs.empty() ? "" : " Needs `" + field.needs + "`.");
  }
  return page;
}

}  // namespace kiln
