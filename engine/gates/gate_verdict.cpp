#include "engine/gates/gate_verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "engine/base/numbers.h"
#include "engine/gates/gate_probes.h"

namespace kiln {
namespace {

using State = Verdict::State;
using Remedy = Verdict::Remedy;

constexpr int window = 25;
/// A healthy run may sit on the plateau, or pause on the way down, for about this long.
constexpr int patience = 300;

/// The median loss of the window that ends `ago` iterations back.
double recentLoss(std::span<const double> losses, int ago) {
  const auto end = losses.end() - ago;
  return median({end - std::min<ptrdiff_t>(window, end - losses.begin()), end});
}

Verdict onThePlateau(const Evidence& evidence) {
  std::string advice = "The outputs are no better than a constant, and the cells' errors cancel.";
  if (const auto gates = evidence.snapshot.find<GateProbe>())
    advice += fmt::format(" {} of {} gates have changed.", gates->changed, gates->gates());
  const bool running = evidence.summary.status == RunStatus::Running;
  const auto advising = [&](const char* more, std::vector<Remedy> remedies = {}) {
    return Verdict{State::Plateau, "On the plateau", advice + more, std::move(remedies)};
  };
  if (running && evidence.summary.iterations - evidence.attemptStart() <= patience)
    return advising(" A few hundred iterations here are normal.");
  if (!evidence.settings.normaliseGradient)
    return advising(" Try normalising the gradient.", {{"Normalise the gradient", {"train.normalise_gradient=true"}}});
  if (running && evidence.settings.rescue) return advising(" If it stays here, it starts again with new wiring.");
  return advising(" Try another seed, more scored steps or more channels.", {Remedy::anotherSeed(evidence.settings)});
}

std::string bestResult(const Evidence& evidence) {
  const RunSummary& summary = evidence.summary;
  const std::string& caseName = evidence.task.caseName;
  if (!summary.bestScore) return "No model has been checked.";
  const double wrong = *summary.bestScore;
  std::string result = fmt::format("gets {:.3g} wrong values per {}", wrong, caseName);
  if (summary.solved) {
    result = wrong > 0 ? result + " on average, which passes when cells update at random"
                       : fmt::format("is right on every {} that was tried", caseName);
  }
  if (const Mending& mending = summary.mending; mending.gates > 0) {
    result += fmt::format(", once {} spare gates have patched it. As trained, it gets {:.3g} wrong per start",
                          mending.gates, mending.unmendedScore);
  }
  result = fmt::format("The best hard circuit, of iteration {}, {}.", summary.bestIteration, result);
  if (summary.solved && summary.best.contains("period"))
    result += " Its whole state repeats, which proves that the pattern stays for ever.";
  for (std::string note : evidence.task.notes) {
    note[0] = static_cast<char>(std::toupper(note[0]));
    result += " " + note + ".";
  }
  return result;
}

}  // namespace

std::vector<std::string> gateEvaluationColumns(const automata::Goal& goal) {
  std::vector<std::string> columns{"hard_loss", "active_gates", "wrong"};
  if (goal.task().mustStay()) columns.emplace_back("period");
  return columns;
}

Evaluation gateEvaluation(const automata::Goal& goal, const automata::Evaluator::Result& result, double scoredValues,
                          std::span<const uint8_t> operations) {
  std::vector values{result.wrongShare * scoredValues, static_cast<double>(activeGates(operations)),
                     result.wrongPerStart};
  if (goal.task().mustStay()) values.push_back(result.period > 0 ? result.period : std::nan(""));
  return {values, result.wrongPerStart, result.solved};
}

Verdict diagnoseGates(const Evidence& evidence) {
  const RunSummary& summary = evidence.summary;
  if (summary.solved && summary.status != RunStatus::Diverged && summary.status != RunStatus::Failed) {
    const bool mended = summary.mending.gates > 0;
    return {mended ? State::Mended : State::Solved, mended ? "Solved by mending" : "Solved", bestResult(evidence)};
  }
  if (const auto ended = verdictOnEarlyEnd(evidence, bestResult(evidence))) return *ended;
  const std::vector<double>& history = evidence.metrics.column("loss");
  const auto losses = std::span(history).subspan(std::min<size_t>(evidence.attemptStart(), history.size()));
  const bool running = summary.status == RunStatus::Running;
  if (losses.empty() || (running && losses.size() < 5)) {
    return {State::Starting, evidence.attemptStart() > 0 ? "Starting again" : "Starting",
            "Every gate begins by passing its first input through."};
  }

  const double loss = recentLoss(losses, 0);
  // Until this attempt's first check, the latest one is of the attempt before.
  const std::vector<double>& checks = evidence.metrics.column("wrong");
  const bool checked = std::any_of(checks.rbegin(), checks.rbegin() + std::ssize(losses),
                                   [](double wrong) { return !std::isnan(wrong); });
  const double hardLoss = checked ? evidence.metrics.latest("hard_loss").value_or(0) : 0;
  const double wrong = evidence.metrics.latest("wrong").value_or(0);
  const double plateau = evidence.task.plateauLoss;
  if (loss > 0.85 * plateau) return onThePlateau(evidence);
  if (loss < 0.1 * plateau && hardLoss > 2 * loss) {
    const bool hardening = evidence.metrics.latest("hardness").value_or(0) > 0;
    std::vector<Remedy> remedies;
    if (!evidence.settings.harden)
      remedies.push_back({"Turn on hardening", {"train.harden=true"}});
    else if (!hardening)
      remedies.push_back(
          {"Harden sooner",
           {fmt::format("train.harden_threshold={}", std::clamp(2 * evidence.settings.hardenThreshold, 0.01, 1.0))}});
    return {State::Gap, "Soft–hard gap",
            fmt::format("The soft automaton is right, but the hard circuit gets {:.3g} wrong values per {}. {}", wrong,
                        evidence.task.caseName,
                        !evidence.settings.harden ? "Turn on hardening."
                        : hardening               ? "Hardening is at work on it."
                                                  : "Raise the hardening threshold."),
            remedies};
  }
  if (countOf(losses) > patience + window && loss > 0.9 * recentLoss(losses, patience)) {
    return {State::Stalled,
            "Stalled",
            fmt::format("The loss has not fallen for {} iterations, with {:.3g} wrong values per {}. Try another "
                        "seed, more steps or wider layers.",
                        patience, wrong, evidence.task.caseName),
            {Remedy::anotherSeed(evidence.settings)}};
  }
  if (!running)
    return {State::Stalled,
            "Not solved",
            bestResult(evidence) + " The loss was still falling; try more iterations.",
            {Remedy::longer(evidence.settings)}};
  const std::string hard =
      checked ? fmt::format("; the hard circuit gets {:.3g} wrong values per {}", wrong, evidence.task.caseName) : "";
  return {State::Learning, "Learning",
          fmt::format("The loss is at {:.0f}% of the plateau{}.", 100 * loss / plateau, hard)};
}

}  // namespace kiln
