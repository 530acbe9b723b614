#pragma once

#include "engine/base/files.h"
#include "engine/models/family.h"
#include "engine/train/settings.h"

namespace kiln {

/// A setup with a name: what an experiment file holds.
struct Experiment : Setup {
  /// The settings that a file of this family has where it leaves them out.
  explicit Experiment(const ModelFamily& kind) : Setup(kind.defaults()) {}
  Experiment() : Experiment(*modelFamilies().front()) {}

  std::string name = "Untitled";
  std::string description;
  /// Inputs in this folder will not last, so a run or a sweep copies them whatever their size.
  Path scratch;

  /// The model begins with its defaults, and so do training settings that still had those of the earlier family.
  void setFamily(const ModelFamily& next);
  bool operator==(const Experiment&) const = default;
};

/// The keys of its family and its goal. Setting `model.kind` or `task.kind` through them outdates all the others.
Fields describe(Experiment& experiment);

/// The default experiment of each family and, for automata, of each goal. Between them they have every key.
std::vector<Experiment> everyKindOfExperiment();

/// What a key needs that not all experiments have, such as `task.kind = "life"`.
/// Where families use one key for settings of their own, a setting's help text picks out one of them.
std::string kindNeededFor(const std::string& key, std::string_view help = {});

/// Puts the keys of one table together, in the order in which one designs an experiment.
void sortByTable(Fields& fields);

/// With the automatic keys set from what it learns from. If that cannot be read they stay, and `check` says why.
Experiment followed(Experiment experiment);

/// After an edit: keys that it changed are no longer automatic, and those that have only now come to follow are.
void trackAutomaticKeys(Experiment before, Experiment& after);

/// The rules across fields. They are the same on every machine.
Problems check(const Experiment& experiment);

/// Reads a TOML file and then applies "key=value" overrides. Throws InputError with every problem found.
/// Without `checked`, rules across fields may be broken, as in a draft, and automatic keys are not yet set.
Experiment loadExperiment(const Path& file, const std::vector<std::string>& overrides = {}, bool checked = true);

/// The same for an experiment in memory. `source` is what messages blame.
Experiment overridden(const Experiment& experiment, const std::vector<std::string>& overrides,
                      const std::string& source);
/// The experiment as TOML, without its automatic keys, and with file names relative to a folder where they are near it.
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
