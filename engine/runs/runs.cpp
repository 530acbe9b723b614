#include "engine/runs/runs.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <limits>

#include "engine/base/text.h"
#include "engine/models/logic_ca/training/task.h"
#include "engine/models/supervised/task.h"
#include "engine/train/follower.h"

namespace kiln {

std::unique_ptr<Task> makeTask(const Experiment& experiment, Device device, const TensorFile* stored) {
  if (experiment.learnsFromData()) {
    const supervised::Architecture architecture = experiment.architecture();
    return supervised::makeTask(std::move(device), architecture,
                                loadDataset(experiment.data, supervised::formOf(architecture)), experiment.train,
                                stored);
  }
  return logic_ca::makeTask(std::move(device), experiment.automaton, experiment.train, stored);
}

std::unique_ptr<Trainer> startRun(const Experiment& experiment, Device device, const Path& folder) {
  if (Problems problems = check(experiment); !problems.empty()) throw InputError(std::move(problems));
  std::unique_ptr<Task> task = makeTask(experiment, std::move(device));
  const RunFolder run(folder);
  auto lock = run.create();
  saveWithInputs(experiment, run.experimentFile());
  return std::make_unique<Trainer>(std::move(task), experiment.train, Trainer::Storage{run, std::move(lock)});
}

std::unique_ptr<Trainer> resumeRun(const Path& folder, const std::vector<std::string>& overrides, Device device) {
  const RunFolder run(folder);
  run.requireRun();
  auto lock = run.lock();
  Experiment stored = loadExperiment(run.experimentFile());
  const Experiment wanted = loadExperiment(run.experimentFile(), overrides);
  Problems fixed;
  for (const Difference& difference : differences(stored, wanted)) {
    if (!difference.isLive)
      fixed.push_back({difference.key, "cannot change in mid-run; train a new run with it", "--set"});
  }
  if (!fixed.empty()) throw InputError(fixed);

  run.sweepUp();
  if (!std::filesystem::exists(run.checkpointFile())) {  // It was cut off before its first one.
    saveExperiment(wanted, run.experimentFile());
    return std::make_unique<Trainer>(makeTask(wanted, std::move(device)), wanted.train,
                                     Trainer::Storage{run, std::move(lock)});
  }
  const TensorFile checkpoint = TensorFile::read(run.checkpointFile());
  const std::optional<Reconfiguration> change = liveChange(stored, wanted, folder);
  return std::make_unique<Trainer>(makeTask(wanted, std::move(device), &checkpoint), wanted.train,
                                   Trainer::Storage{run, std::move(lock)}, Trainer::Resumption{checkpoint, change});
}

std::unique_ptr<Trainer> forkRun(const Path& from, const Experiment& experiment, Device device, const Path& folder) {
  const RunFolder source(from);
  source.requireRun();
  TensorFile checkpoint = TensorFile::read(source.checkpointFile());
  Problems problems = check(experiment);
  std::vector<std::string> changes{"forked"};
  for (const Difference& difference : differences(loadExperiment(source.experimentFile(), {}, false), experiment)) {
    if (difference.key.starts_with("model.") && difference.key != "model.dropout")
      problems.push_back({difference.key, "cannot change in a fork, which keeps the model; train a new run with it"});
    changes.push_back(difference.text);
  }
  if (const int reached = checkpoint.integer("iteration", 0, std::numeric_limits<int>::max());
      experiment.train.iterations <= reached)
    problems.push_back({"train.iterations", fmt::format("must be above the {} that the run has reached", reached)});
  if (!problems.empty()) throw InputError(problems);

  std::unique_ptr<Task> task = makeTask(experiment, std::move(device), &checkpoint);
  // State that the new settings give another shape, such as a pool, starts afresh.
  for (auto& [name, fresh] : task->state().tensors) {
    if (StoredTensor& old = checkpoint.tensors[name]; old.dtype.empty() || old.shape != fresh.shape)
      old = std::move(fresh);
  }
  const RunFolder run(folder);
  auto lock = run.create();
  saveWithInputs(experiment, run.experimentFile());
  replaceFile(run.metricsFile(), readFile(source.metricsFile()));
  run.writeEvents(source.readEvents());
  const Reconfiguration change{experiment.train, joined(changes, ", "), readFile(run.experimentFile())};
  return std::make_unique<Trainer>(std::move(task), experiment.train, Trainer::Storage{run, std::move(lock)},
                                   Trainer::Resumption{checkpoint, change, true});
}

std::unique_ptr<Run> followRun(const Path& folder, Device device) {
  const RunFolder run(folder);
  run.requireRun();
  const TensorFile model = TensorFile::read(run.modelFile());
  return std::make_unique<Follower>(makeTask(loadExperiment(run.experimentFile()), std::move(device), &model), run);
}

std::optional<Reconfiguration> liveChange(Experiment& running, const Experiment& wanted, const Path& folder) {
  Experiment source = wanted;
  const Fields from = describe(source);
  const Fields to = describe(running);
  std::vector<std::string> changes;
  for (const Difference& difference : differences(running, wanted)) {
    if (!difference.isLive) continue;
    findField(to, difference.key)->put(findField(from, difference.key)->get());
    changes.push_back(difference.text);
  }
  if (changes.empty()) return std::nullopt;
  return Reconfiguration{running.train, joined(changes, ", "), toToml(relocated(running, folder), folder)};
}

Path freshRunFolder(const Path& parent, const Experiment& experiment) {
  return unusedPath(parent / fmt::format("{}-seed{}", slug(experiment.name, "run"), experiment.train.seed));
}

}  // namespace kiln
