#include "engine/models/neural_ca/training/verdict.h"

#include <fmt/format.h>

#include "engine/base/text.h"

namespace kiln::neural_ca {
namespace {

/// The best model's errors, as shares of an empty grid's.
std::string pictureResult(const Evidence& evidence) {
  std::vector<std::string> parts;
  for (const auto& [column, when] :
       {std::pair{"loss_grown", "when grown"}, {"loss_stayed", "1,000 steps on"}, {"loss_healed", "after a hole"}}) {
    const auto found = evidence.summary.best.find(column);
    if (found == evidence.summary.best.end()) continue;
    const double share = found->second / evidence.task.baselineLoss;
    parts.push_back(share <= 1 ? fmt::format("{:.2f}% {}", 100 * share, when) : fmt::format("over 100% {}", when));
  }
  return fmt::format("Beside an empty grid's, the best model's error is {}.", joined(parts, ", "));
}

std::string resultOf(const Evidence& evidence) {
  if (!evidence.summary.bestScore) return "No model has been judged yet.";
  if (evidence.summary.best.contains("loss_grown")) return pictureResult(evidence);
  return fmt::format("The best model has {:.3g} wrong values per {}.", *evidence.summary.bestScore,
                     evidence.task.caseName);
}

}  // namespace

Verdict diagnose(const Evidence& evidence) {
  using enum Verdict::State;
  const RunSummary& summary = evidence.summary;
  const std::string result = resultOf(evidence);
  if (std::optional<Verdict> early = verdictOnEarlyEnd(evidence, result)) return *early;
  if (!summary.bestScore) return {Starting, "Starting", result};
  const bool isPicture = summary.best.contains("loss_grown");
  if (summary.status == RunStatus::Running) {
    return {Learning, summary.solved ? "Refining" : "Learning",
            evidence.events.empty() ? result
                                    : fmt::format("{} At iteration {}, {}.", result, evidence.events.back().iteration,
                                                  evidence.events.back().text)};
  }
  if (summary.solved) return {Solved, isPicture ? "Within tolerance" : "Solved", result};
  Verdict::Remedy longer = Verdict::Remedy::longer(evidence.settings);
  longer.overrides.push_back(fmt::format("train.decay_from={}", 2 * evidence.settings.iterations / 5));
  longer.overrides.push_back(fmt::format("train.decay_until={}", 2 * evidence.settings.iterations));
  return {Stalled,
          isPicture ? "Not within tolerance" : "Not solved",
          result + " Try more iterations with a later decay, or more hidden units.",
          {longer}};
}

}  // namespace kiln::neural_ca
