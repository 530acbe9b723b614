#include "engine/train/verdict.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {

int Evidence::attemptStart() const {
  const auto restart = std::find_if(events.rbegin(), events.rend(), std::mem_fn(&RunEvent::isRestart));
  return restart == events.rend() ? 0 : restart->iteration;
}

std::optional<Verdict> verdictOnEarlyEnd(const RunSummary& summary, const std::string& result) {
  using State = Verdict::State;
  switch (summary.status) {
    case RunStatus::Diverged:
      return Verdict{State::Diverged, "Diverged",
                     "The loss is no longer a number. The best model before that is kept. Try a lower rate."};
    case RunStatus::Failed:
      return Verdict{State::Diverged, "Failed", fmt::format("It could not go on: {}.", summary.error)};
    case RunStatus::Interrupted:
      return Verdict{State::Stopped, "Stopped",
                     fmt::format("{} Resume goes on from iteration {}.", result, summary.iterations)};
    default: return std::nullopt;
  }
}

}  // namespace kiln
