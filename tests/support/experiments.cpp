#include "tests/support/experiments.h"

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

Metrics trainToEnd(Run& run) {
  while (run.advance() == 0.0) continue;
  Metrics metrics(run.columns());
  for (const MetricRow& row : run.takeLog().rows) metrics.append(row);
  return metrics;
}

}  // namespace kiln::test
