#include "tests/support/experiments.h"

#include "tests/support/suite.h"

namespace kiln::test {

Experiment smallCheckerboard() {
  return overridden(
      Experiment(),
      {"name=Small", "task.square=1", "task.width=6", "task.height=6", "task.steps=8", "model.channels=4",
       "model.kernels=4", "model.update=[64,64,32,16,8,4]", "train.scored_steps=2", "train.iterations=3000"},
      "");
}

std::string settingOf(Experiment experiment, const std::string& key) {
  const Fields fields = describe(experiment);
  const Field* field = findField(fields, key);
  return field ? toString(field->get()) : "no key " + key;
}

const logic_ca::ModelSettings& logicModelOf(const Experiment& experiment) {
  return experiment.model.as<logic_ca::ModelSettings>();
}

Array patternOf(const Experiment& experiment) {
  const automata::TaskSettings& task = experiment.automaton.task;
  return makeGoal(experiment.automaton)->patternOn(task.height, task.width).value_or(Array());
}

std::shared_ptr<const automata::Goal> goalWith(const std::vector<std::string>& overrides) {
  return makeGoal(overridden(Experiment(), overrides, "").automaton);
}

QString smallFile(const std::vector<std::string>& overrides) {
  return writeScratchFile("small.toml", toToml(overridden(smallCheckerboard(), overrides, ""), ".")).c_str();
}

Path copyOfFixture(const std::string& name, int format) {
  Path folder = scratchFolder() / "moved";
  std::filesystem::copy(Path(KILN_SOURCE_DIR "/tests/fixtures/format-" + std::to_string(format)) / name, folder,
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
