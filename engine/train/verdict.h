#pragma once

#include "engine/train/worker.h"

namespace kiln {

/// The state of a run in a word, and in a line or two with what to try.
struct Verdict {
  enum class State : uint8_t {
    Starting,
    Plateau,
    Learning,
    Stalled,
    Gap,
    Overfitting,
    Stopped,
    Mended,
    Solved,
    Diverged
  };

  State state;
  std::string title;
  std::string advice;
};

/// All that is known of a run.
struct Evidence {
  const Metrics& metrics;
  const std::vector<RunEvent>& events;
  const RunSummary& summary;
  const TaskInfo& task;
  const TrainSettings& settings;
  const Snapshot& snapshot;  ///< It may be empty.

  /// The iteration after which the present attempt began.
  [[nodiscard]] int attemptStart() const;
};

/// The verdict on a run that has diverged, failed or been stopped, whatever it learns. `result` tells of its model.
std::optional<Verdict> verdictOnEarlyEnd(const RunSummary& summary, const std::string& result);

}  // namespace kiln
