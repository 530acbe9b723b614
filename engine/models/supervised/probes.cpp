#include "engine/models/supervised/probes.h"

#include <algorithm>
#include <cmath>

namespace kiln::supervised {
namespace {

std::vector<double> classShares(const data::Dataset& dataset) {
  std::vector<double> shares(dataset.schema.classes.size());
  for (const float label : dataset.train.encoded.targets)
    shares[static_cast<size_t>(label)] += 1.0 / dataset.train.count();
  return shares;
}

void scoreClasses(Fit& fit, const data::Dataset& dataset, const data::Cases& cases, const Array& outputs) {
  const std::vector<double> shares = classShares(dataset);
  const auto commonest = static_cast<double>(std::ranges::max_element(shares) - shares.begin());
  for (int index = 0; index < cases.count(); ++index) {
    const auto logits = outputs.floats().subspan(index * shares.size(), shares.size());
    const auto largest = std::ranges::max_element(logits);
    const double truth = fit.truth.emplace_back(cases.targets[index]);
    fit.measure += fit.predicted.emplace_back(largest - logits.begin()) == truth ? 1 : 0;
    fit.baseline += commonest == truth ? 1 : 0;
    double total = 0;
    for (const float logit : logits) total += std::exp(logit - *largest);
    if (truth >= 0) fit.loss += (*largest - logits[static_cast<size_t>(truth)] + std::log(total)) / cases.count();
  }
  fit.measure /= cases.count();
  fit.baseline /= cases.count();
}

}  // namespace

Fit::Fit(const data::Dataset& dataset, const data::Dataset::Part& part, const Array& outputs) : part(part.name) {
  const data::Schema& schema = dataset.schema;
  if (schema.goal == data::Goal::Classify) {
    scoreClasses(*this, dataset, part.encoded, outputs);
    return;
  }
  for (int64_t at = 0; at < outputs.size(); ++at) {
    truth.push_back(part.raw.targetOrigin + part.raw.targets[at]);
    predicted.push_back(decode(schema, part.raw, static_cast<int>(at / schema.horizon), outputs.at(at)));
    loss += std::pow(outputs.at(at) - part.encoded.targets[at], 2) / static_cast<double>(outputs.size());
    baseline += std::pow(part.encoded.targets[at], 2) / static_cast<double>(outputs.size());
  }
  measure = std::sqrt(loss) * schema.targetDeviation;
  baseline = std::sqrt(baseline) * schema.targetDeviation;
}

double baselineLoss(const data::Dataset& dataset) {
  if (dataset.schema.goal != data::Goal::Classify) return 1;  // That is how targets are scaled.
  double entropy = 0;
  for (const double share : classShares(dataset)) entropy -= share * std::log(share);
  return entropy;
}

}  // namespace kiln::supervised
