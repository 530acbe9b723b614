#include "engine/train/verdict.h"

#include <fmt/format.h>

#include <algorithm>

namespace kiln {

int Evidence::attemptStart() const {
  const auto restart = std::find_if(events.rbegin(), events.rend(), std::mem_fn(&RunEvent::isRestart));
  return restart == events.rend() ? 0 : restart->iteration;
}

Verdict::Remedy Verdict::Remedy::anotherSeed(const TrainSettings& settings) {
  return {"Try another seed", {fmt::format("train.seed={}", settings.seed % 1'000'000'000 + 1)}};
}

Verdict::Remedy Verdict::Remedy::longer(const TrainSettings& settings) {
  return {"Train twice as long", {fmt::format("train.iterations={}", 2 * settings.iterations)}};
}

Verdict::Remedy Verdict::Remedy::lowerRate(const TrainSettings& settings) {
  return {"Try a third of the rate", {fmt::format("train.rate={:.2g}", settings.rate / 3)}};
}

std::optional<Verdict> verdictOnEarlyEnd(const Evidence& evidence, const std::string& result) {
  const RunSummary& summary = evidence.summary;
  using State = Verdict::State;
  switch (summary.status) {
    case RunStatus::Diverged:
      return Verdict{State::Diverged,
                     "Diverged",
                     "The loss is no longer a number. The best model before that is kept. Try a lower rate.",
                     {Verdict::Remedy::lowerRate(evidence.settings)}};
    case RunStatus::Failed:
      return Verdict{State::Diverged, "Failed", fmt::format("It could not go on: {}.", summary.error)};
    case RunStatus::Interrupted:
      return Verdict{State::Stopped, "Stopped",
                     fmt::format("{} Resume goes on from iteration {}.", result, summary.iterations)};
    default: return std::nullopt;
  }
}

}  // namespace kiln
