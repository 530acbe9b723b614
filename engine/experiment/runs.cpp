#include "engine/experiment/runs.h"

#include <fmt/core.h>

#include "engine/base/text.h"
#include "engine/models/logic_ca/task.h"
#include "engine/train/follower.h"

namespace kiln {
namespace {

/// The experiment as its run folder holds it, with its files there.
Experiment relocated(Experiment experiment, const Path& folder,
                     const std::function<void(const Path& from, const Path& to)>& copy = {}) {
  for (const Field& field : describe(experiment)) {
    const Path original = toString(field.get());
    if (field.kind != Field::Kind::File || !field.applies || original.empty()) continue;
    const Path moved =
        std::filesystem::absolute(folder).lexically_normal() / (field.about.key + original.extension().string());
    if (copy) copy(original, moved);
    field.put(moved.string());
  }
  return experiment;
}

}  // namespace

std::unique_ptr<Task> makeTask(const Experiment& experiment, Device device, const TensorFile* stored) {
  return logic_ca::makeTask(std::move(device), experiment.automaton, experiment.train, stored);
}

std::unique_ptr<Trainer> startRun(const Experiment& experiment, Device device, const Path& folder) {
  if (Problems problems = check(experiment); !problems.empty()) throw InputError(std::move(problems));
  std::unique_ptr<Task> task = makeTask(experiment, std::move(device));
  const RunFolder run(folder);
  auto lock = run.create();
  saveExperiment(
      relocated(experiment, folder, [](const Path& from, const Path& to) { replaceFile(to, readFile(from)); }),
      run.experimentFile());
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

  const TensorFile checkpoint = TensorFile::read(run.checkpointFile());
  const std::optional<Reconfiguration> change = liveChange(stored, wanted, folder);
  return std::make_unique<Trainer>(makeTask(wanted, std::move(device), &checkpoint), wanted.train,
                                   Trainer::Storage{run, std::move(lock)}, Trainer::Resumption{checkpoint, change});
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
  std::string name;
  for (const char letter : lowerCase(experiment.name)) {
    const bool plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    if (plain)
      name += letter;
    else if (!name.empty() && name.back() != '-')
      name += '-';
  }
  name = name.substr(0, 60);
  return unusedPath(
      parent / fmt::format("{}{}seed{}", name, name.empty() || name.back() == '-' ? "" : "-", experiment.train.seed));
}

}  // namespace kiln
