#include "engine/models/supervised/verdict.h"

#include <fmt/format.h>

#include <cmath>

#include "engine/models/supervised/probes.h"

namespace kiln::supervised {

namespace {

/// A model's result on the last part of the data that is scored.
struct Score {
  ModelName model;
  std::string part;
  bool classes;
  double measure;
  double baseline;

  [[nodiscard]] std::string text() const {
    const std::string where = part == "train" ? "training" : part;
    if (!classes) {
      return fmt::format("The {}, has an RMSE of {:.3g} on the {} cases, and the baseline {:.3g}.", model.text(),
                         measure, where, baseline);
    }
    return fmt::format("The {}, gets {:.1f}% of the {} cases right, and the baseline {:.1f}%.", model.text(),
                       100 * measure, where, 100 * baseline);
  }
};

std::optional<Score> scoreOf(const Evidence& evidence) {
  if (const auto probe = evidence.snapshot.find<FitProbe>()) {
    const Fit& fit = probe->parts.back();
    return Score{evidence.snapshot.name, fit.part, probe->data->schema.goal == data::Goal::Classify, fit.measure,
                 fit.baseline};
  }
  const std::map<std::string, double>& best = evidence.summary.best;
  for (const std::string part : {"test", "validation", "train"}) {
    const bool classes = best.contains(part + "_accuracy");
    const auto measure = best.find(part + (classes ? "_accuracy" : "_rmse"));
    if (measure == best.end() || !best.contains(part + "_baseline")) continue;
    return Score{{ModelChoice::Best, evidence.summary.bestIteration},
                 part,
                 classes,
                 measure->second,
                 best.at(part + "_baseline")};
  }
  return std::nullopt;
}

}  // namespace

Verdict diagnose(const Evidence& evidence) {
  using State = Verdict::State;
  const RunSummary& summary = evidence.summary;
  const std::optional<Score> scored = scoreOf(evidence);
  const std::string score = scored ? scored->text() : "No model has been scored.";
  if (const auto ended = verdictOnEarlyEnd(evidence, score)) return *ended;
  if (!scored || (summary.iterations < 5 && summary.status == RunStatus::Running))
    return {State::Starting, "Starting", "The parameters begin at random."};
  const bool running = summary.status == RunStatus::Running;
  if (scored->classes ? scored->measure <= scored->baseline : scored->measure >= scored->baseline) {
    if (running) return {State::Plateau, "No better than the baseline", score};
    return {State::Plateau,
            "No better than the baseline",
            score + " Try more iterations, another rate or more data.",
            {Verdict::Remedy::longer(evidence.settings), Verdict::Remedy::lowerRate(evidence.settings)}};
  }
  const auto best = summary.best.find("validation_loss");
  if (best != summary.best.end() && 2 * summary.bestIteration < summary.iterations &&
      evidence.metrics.latest("validation_loss") > 1.3 * best->second)
    return {State::Overfitting,
            "Overfitting",
            score + fmt::format(" The validation loss has risen since iteration {}; try dropout or weight decay.",
                                summary.bestIteration),
            {{"Raise the weight decay",
              {fmt::format("train.weight_decay={}", std::clamp(4 * evidence.settings.weightDecay, 0.1, 1.0))}}}};
  return {running ? State::Learning : State::Solved, running ? "Learning" : "Trained", score};
}

}  // namespace kiln::supervised
