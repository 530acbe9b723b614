#pragma once

#include "engine/data/dataset.h"
#include "engine/train/task.h"

namespace kiln::supervised {

/// How a model does on one part of the data. Classes are given by their numbers, and other values in the data's units.
struct Fit {
  /// `outputs` is [cases, outputs].
  Fit(const data::Dataset& dataset, const data::Dataset::Part& part, const Array& outputs);

  std::string part;
  std::vector<double> truth;  ///< [cases, horizon]. A class that training never saw is -1.
  std::vector<double> predicted;
  double loss = 0;
  double measure = 0;  ///< The accuracy, or the root mean squared error.
  /// The same for the commonest class, the training mean, or repeating the last value.
  double baseline = 0;
};

struct FitProbe final : Probe {
  static constexpr const char* name = "fit";
  std::shared_ptr<const data::Dataset> data;
  std::vector<Fit> parts;  ///< Those that are scored.
};

/// The training loss of the baseline.
double baselineLoss(const data::Dataset& dataset);

}  // namespace kiln::supervised
