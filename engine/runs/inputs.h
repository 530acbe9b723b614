#pragma once

#include <map>

#include "engine/base/folder.h"
#include "engine/experiment/experiment.h"

/// The files that an experiment reads, and what a run or a sweep's variant remembers of them in inputs.json.
namespace kiln {

/// By the key of its setting.
std::map<std::string, Path> inputsOf(const Experiment& experiment);

/// Writes an experiment into a folder with a copy of each small input, so that the folder can move, and a checksum of
/// every input.
void storeExperiment(const Experiment& experiment, const Folder& folder);

/// The experiment of such a folder, as `loadExperiment` reads it. An input that has no copy is found both when it moves
/// with the folder and when it stays where it was.
Experiment loadStoredExperiment(const Path& folder, const std::vector<std::string>& overrides = {},
                                bool checked = true);

/// The stored checksums, by key. The first release stored none.
std::map<std::string, std::string> storedChecksums(const Path& folder);
/// The keys of an experiment's inputs that no longer hold what was stored.
std::vector<std::string> changedInputs(const Path& folder, const Experiment& experiment);
/// Throws InputError for each input that is missing or has changed.
void requireStoredInputs(const Path& folder, const Experiment& experiment);

}  // namespace kiln
