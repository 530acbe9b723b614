#include "tests/support/life.h"

#include "app/library/devices.h"
#include "engine/experiment/presets.h"
#include "tests/support/experiments.h"

namespace kiln::test {

std::shared_ptr<const logic_ca::Rule> learnLife(const std::string& rule) {
  for (Experiment life = loadExperiment(presetFiles()[1], {"task.rule=" + rule}); life.train.seed <= 30;
       ++life.train.seed) {
    Trainer trainer(makeTask(life, openDevice("cpu", {.threads = 1})), life.train);
    trainToEnd(trainer);
    if (trainer.summary().solved)
      return std::make_shared<logic_ca::Rule>(logic_ca::Rule::fromFile(trainer.task().model()));
  }
  return nullptr;
}

}  // namespace kiln::test
