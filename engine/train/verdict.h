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

  /// What the advice comes to, as settings.
  struct Remedy {
    std::string label;
    std::vector<std::string> overrides;  ///< Each is "key=value".

    static Remedy anotherSeed(const TrainSettings& settings);
    static Remedy longer(const TrainSettings& settings);
    static Remedy lowerRate(const TrainSettings& settings);
  };

  State state;
  std::string title;
  std::string advice;
  std::vector<Remedy> remedies{};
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
std::optional<Verdict> verdictOnEarlyEnd(const Evidence& evidence, const std::string& result);

}  // namespace kiln
