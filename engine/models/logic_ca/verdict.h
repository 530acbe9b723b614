#pragma once

#include "engine/models/logic_ca/probes.h"
#include "engine/train/run.h"

namespace kiln::logic_ca {

/// The state of a run in a word, and in a line or two with what to try.
struct Verdict {
  enum class State : uint8_t { Starting, Plateau, Learning, Stalled, Gap, Solved, Diverged };

  State state;
  std::string title;
  std::string advice;
};

struct Evidence {
  const Metrics& metrics;
  const RunSummary& summary;
  const TaskInfo& task;
  const TrainSettings& settings;
  const GateProbe* gates = nullptr;  ///< If known, the advice quotes it.
};

/// It reads only the end of the history, so its cost does not grow with the run.
Verdict diagnose(const Evidence& evidence);

}  // namespace kiln::logic_ca
