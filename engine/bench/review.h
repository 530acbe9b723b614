#pragma once

#include "engine/experiment/experiment.h"

namespace kiln {

/// What can be said about an experiment without training it.
struct Review {
  Experiment followed{};  ///< With its automatic keys set. All else is about this one.
  Problems problems{};
  Material material{};      ///< As far as it can be read.
  Array start{};            ///< An example, shaped like the target.
  Array target{};           ///< [scored channels, height, width], with NaN where unscored; empty if it cannot be made.
  Array original{};         ///< The picture file of the target, as [3, height, width] colours on grey, if there is one.
  Assessment assessment{};  ///< Empty if there are problems.
  int64_t trainingBytes = 0;
};

/// Data that is given is not read again. It must be from an experiment for which `readsAlike` holds.
Review reviewExperiment(const Experiment& experiment, std::shared_ptr<const data::Dataset> data = nullptr);

/// Whether two experiments differ only in how they train, and so make the same of their data.
bool readsAlike(const Experiment& first, Experiment second);

/// An empty picture to paint.
Experiment blankExperiment();

/// The seconds of one iteration on a device. Large automata are timed on a part and scaled. A picture in full colour is
/// reckoned from its size.
double estimateStepSeconds(Experiment experiment, Device device);

}  // namespace kiln
