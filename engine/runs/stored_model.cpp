#include "engine/runs/stored_model.h"

#include "engine/automata/preview.h"
#include "engine/base/log.h"
#include "engine/gates/gate_probes.h"
#include "engine/models/model_file.h"
#include "engine/models/supervised/probes.h"
#include "engine/train/probes.h"

namespace kiln {
namespace {

void probeWith(StoredModel& stored, const Experiment& experiment, Device device) {
  const TensorFile& model = *stored.snapshot.model;
  if (experiment.family != &familyOf(model)) throw Error("it is for another kind of model");
  const std::unique_ptr<Task> task = makeTask(experiment, std::move(device), &model);
  auto probes = stored.snapshot.probes;
  for (const char* name :
       {automata::AutomatonProbe::name, automata::RolloutProbe::name, GateProbe::name, GradientProbe::name,
        WeightProbe::name, PlotProbe::name, SheetProbe::name, supervised::FitProbe::name})
    probes[name] = task->probe(name, 0);
  stored.snapshot.probes = std::move(probes);
  stored.experiment = experiment;
}

}  // namespace

StoredModel readStoredModel(const Path& file, Device device) {
  StoredModel stored;
  const auto model = std::make_shared<const TensorFile>(readModel(file));
  stored.snapshot.model = model;
  stored.snapshot.name.mending = Mending::of(*model);
  if (familyOf(*model).about().isAutomaton) {
    stored.snapshot.probes[automata::AutomatonProbe::name] =
        std::make_shared<automata::AutomatonProbe>(automatonIn(*model), nullptr);
  }
  const Path beside = Path(file).replace_extension(".toml");
  try {
    if (isThere(beside)) probeWith(stored, loadExperiment(beside), std::move(device));
  } catch (const Error& error) {
    logging::warn(beside.string() + " is not the model's experiment: " + error.what());
  }
  return stored;
}

}  // namespace kiln
