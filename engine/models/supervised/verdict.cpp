#include "engine/models/supervised/verdict.h"

#include <fmt/format.h>

#include <cmath>

namespace kiln::supervised {

Verdict diagnose(const Metrics& metrics, const RunSummary& summary) {
  using State = Verdict::State;
  if (summary.status == RunStatus::Diverged)
    return {State::Diverged, "Diverged",
            "The loss is no longer a number. The best model before that is kept. Try a lower rate."};
  const std::string part = summary.best.contains("test_loss")         ? "test"
                           : summary.best.contains("validation_loss") ? "validation"
                                                                      : "train";
  const bool classes = summary.best.contains(part + "_accuracy");
  if (summary.iterations < 5 || !summary.best.contains(part + "_baseline") ||
      !(classes || summary.best.contains(part + "_rmse")))
    return {State::Starting, "Starting", "The parameters begin at random."};
  const double measure = summary.best.at(part + (classes ? "_accuracy" : "_rmse"));
  const double baseline = summary.best.at(part + "_baseline");
  const std::string where = part == "train" ? "training" : part;
  const std::string score =
      classes ? fmt::format("The model of iteration {} gets {:.1f}% of the {} cases right, and the baseline {:.1f}%.",
                            summary.bestIteration, 100 * measure, where, 100 * baseline)
              : fmt::format("The model of iteration {} is off by {:.3g} on the {} cases, and the baseline by {:.3g}.",
                            summary.bestIteration, measure, where, baseline);
  const bool running = summary.status == RunStatus::Running;
  if (classes ? measure <= baseline : measure >= baseline) {
    return {State::Plateau, "No better than the baseline",
            score + (running ? "" : " Try more iterations, another rate or more data.")};
  }
  const auto best = summary.best.find("validation_loss");
  if (best != summary.best.end() && 2 * summary.bestIteration < summary.iterations &&
      metrics.latest("validation_loss") > 1.3 * best->second)
    return {State::Overfitting, "Overfitting",
            score + " The validation loss has risen since; try dropout or weight decay."};
  return {running ? State::Learning : State::Solved, running ? "Learning" : "Trained", score};
}

}  // namespace kiln::supervised
