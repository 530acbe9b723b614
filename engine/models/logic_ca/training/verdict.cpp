#include "engine/models/logic_ca/training/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/base/numbers.h"

namespace kiln::logic_ca {
namespace {

using State = Verdict::State;

constexpr int window = 25;
/// A healthy run may sit on the plateau, or pause on the way down, for about this long.
constexpr int patience = 300;

/// The median loss of the window that ends `ago` iterations back.
double recentLoss(const std::vector<double>& losses, int ago) {
  const auto end = losses.end() - ago;
  return median({end - std::min<ptrdiff_t>(window, end - losses.begin()), end});
}

Verdict onThePlateau(const Evidence& evidence) {
  std::string advice = "The outputs are no better than a constant, and the cells' errors cancel.";
  if (evidence.gates)
    advice += fmt::format(" {} of {} gates have changed.", evidence.gates->changed, evidence.gates->gates());
  if (evidence.summary.iterations <= patience && evidence.summary.status == RunStatus::Running)
    advice += " A few hundred iterations here are normal.";
  else if (!evidence.settings.normaliseGradient)
    advice += " Try normalising the gradient.";
  else if (evidence.settings.rescue && evidence.summary.status == RunStatus::Running)
    advice += " If it stays here, it starts again with new wiring.";
  else
    advice += " Try another seed, more scored steps or more channels.";
  return {State::Plateau, "On the plateau", advice};
}

}  // namespace

Verdict diagnose(const Evidence& evidence) {
  const RunSummary& summary = evidence.summary;
  const std::vector<double>& losses = evidence.metrics.column("loss");
  if (summary.status == RunStatus::Diverged || (!losses.empty() && !std::isfinite(losses.back()))) {
    return {State::Diverged, "Diverged",
            "The loss is no longer a number. The best model before that is kept. Try a lower rate."};
  }
  if (summary.solved) {
    const std::vector<double>& wrong = evidence.metrics.column("wrong");
    const bool mended = summary.bestIteration <= countOf(wrong) &&
                        wrong[summary.bestIteration - 1] > summary.bestScore.value_or(0) + 1e-3;
    return {State::Solved, "Solved",
            fmt::format("The hard circuit of iteration {} is right on every start that was tried{}.",
                        summary.bestIteration, mended ? ", once spare gates have mended its last wrong values" : "")};
  }
  if (countOf(losses) < 5)
    return {State::Starting, "Starting", "Every gate begins by passing its first input through."};

  const double loss = recentLoss(losses, 0);
  const double hardLoss = evidence.metrics.latest("hard_loss").value_or(0);
  const double wrong = evidence.metrics.latest("wrong").value_or(0);
  const double plateau = evidence.task.plateauLoss;
  if (loss > 0.85 * plateau) return onThePlateau(evidence);
  if (loss < 0.1 * plateau && hardLoss > 2 * loss) {
    const bool hardening = evidence.metrics.latest("hardness").value_or(0) > 0;
    return {
        State::Gap, "Soft–hard gap",
        fmt::format("The soft automaton is right, but the hard circuit gets {:.3g} wrong values per start. {}", wrong,
                    !evidence.settings.harden ? "Turn on hardening."
                    : hardening               ? "Hardening is at work on it."
                                              : "Raise the hardening threshold.")};
  }
  if (countOf(losses) > patience + window && loss > 0.9 * recentLoss(losses, patience)) {
    return {State::Stalled, "Stalled",
            fmt::format("The loss has not fallen for {} iterations, with {:.3g} wrong values per start. Try another "
                        "seed, more steps or wider layers.",
                        patience, wrong)};
  }
  return {State::Learning, "Learning",
          fmt::format("The loss is at {:.0f}% of the plateau; the hard circuit gets {:.3g} wrong values per start.",
                      100 * loss / plateau, wrong)};
}

}  // namespace kiln::logic_ca
