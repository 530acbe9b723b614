#pragma once

#include "engine/runs/runs.h"
#include "engine/train/worker.h"

namespace kiln {

/// A model file without its run. NAME.toml beside NAME.safetensors may say how it was trained.
struct StoredModel {
  std::optional<Experiment> experiment;  ///< If there is one that the model fits.
  /// With every probe that the experiment's task offers, and otherwise with an automaton's rule alone.
  Snapshot snapshot;
};

/// Throws InputError if the model cannot be read.
StoredModel readStoredModel(const Path& file, Device device);

}  // namespace kiln
