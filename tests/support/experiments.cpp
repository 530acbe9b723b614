#include "tests/support/experiments.h"

#include "tests/support/suite.h"

namespace kiln::test {

Experiment smallCheckerboard() {
  Experiment experiment;
  experiment.name = "Small";
  experiment.automaton.task = {
      .square = 1, .rule = "B3/S23", .target = "", .pixels = "", .width = 6, .height = 6, .steps = 8};
  experiment.automaton.model = {.channels = 4, .kernels = 4, .perceive = {8, 4, 2}, .update = {64, 64, 32, 16, 8, 4}};
  experiment.automaton.scoredSteps = 2;
  experiment.train.iterations = 3000;
  return experiment;
}

QString smallFile(const std::vector<std::string>& overrides) {
  return writeScratchFile("small.toml", toToml(overridden(smallCheckerboard(), overrides, ""), ".")).c_str();
}

Path copyOfFixture(const std::string& name) {
  Path folder = scratchFolder() / "moved";
  std::filesystem::copy(Path(KILN_SOURCE_DIR "/tests/fixtures/format-1") / name, folder,
                        std::filesystem::copy_options::recursive);
  return folder;
}

Metrics trainToEnd(Run& run) {
  while (run.advance() == 0.0) continue;
  Metrics metrics(run.columns());
  for (const MetricRow& row : run.takeLog().rows) metrics.append(row);
  return metrics;
}

}  // namespace kiln::test
