#pragma once

#include "engine/models/supervised/predict.h"
#include "engine/models/supervised/probes.h"

namespace kiln::supervised {

/// Cases with what a model says of each, beside the truth. A class is its number, and a forecast its first step.
struct Answers {
  /// One true class that was taken for another, or for itself.
  using Confusion = std::pair<int, int>;

  Answers(const std::shared_ptr<const data::Dataset>& dataset, const Fit& fit);
  explicit Answers(const std::shared_ptr<const Predictions>& predictions);

  [[nodiscard]] bool areClasses() const { return schema.goal == data::Goal::Classify; }
  /// Empty for a truth that is not known.
  [[nodiscard]] std::string textOf(double value) const;
  /// The cases with the wrong class or, of values, all those with a truth, the furthest off first.
  [[nodiscard]] std::vector<int> wrongCases() const;
  [[nodiscard]] std::map<Confusion, std::vector<int>> casesByConfusion() const;

  data::Schema schema;
  std::shared_ptr<const data::Cases> cases;
  std::vector<double> truth;  ///< NaN where it is not known, and -1 for a class that training never saw.
  std::vector<double> predicted;
};

}  // namespace kiln::supervised
