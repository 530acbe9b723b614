#pragma once

#include "engine/base/files.h"
#include "engine/models/logic_ca/model/settings.h"
#include "engine/models/supervised/model.h"
#include "engine/train/settings.h"

namespace kiln {

enum class ModelKind : uint8_t { LogicCa, Linoss, Network };

/// Everything that decides a run, but for the device. File names in it are absolute.
struct Experiment {
  std::string name = "Untitled";
  std::string description;
  ModelKind kind = ModelKind::LogicCa;
  logic_ca::Settings automaton;
  data::Settings data;
  linoss::Settings linoss;
  network::Settings network;
  TrainSettings train;

  [[nodiscard]] bool learnsFromData() const { return kind != ModelKind::LogicCa; }
  [[nodiscard]] bool hasGates() const;
  /// Of an experiment that learns from data.
  [[nodiscard]] supervised::Architecture architecture() const;

  bool operator==(const Experiment&) const = default;
};

/// What the settings are when a file leaves them out, which for training depends on the kind of model.
Experiment defaultExperiment(ModelKind kind);

Fields describe(Experiment& experiment);

/// The rules across fields. They are the same on every machine.
Problems check(const Experiment& experiment);

/// Reads a TOML file and then applies "key=value" overrides. Throws InputError with every problem found.
/// Without `checked`, rules across fields may be broken, as in a draft.
Experiment loadExperiment(const Path& file, const std::vector<std::string>& overrides = {}, bool checked = true);

/// The same for an experiment in memory. `source` is what messages blame.
Experiment overridden(const Experiment& experiment, const std::vector<std::string>& overrides,
                      const std::string& source);
/// The experiment as TOML, with file names relative to a folder where they are near it.
std::string toToml(const Experiment& experiment, const Path& folder);
void saveExperiment(const Experiment& experiment, const Path& file);

struct Difference {
  std::string key;
  std::string text;  ///< Such as "rate 0.1 → 0.05".
  bool isLive;
};

/// Copies of one file do not differ, nor do settings that are left out of the later experiment.
std::vector<Difference> differences(Experiment before, Experiment after);

}  // namespace kiln
