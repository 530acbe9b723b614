#pragma once

#include "engine/models/logic_ca/probes.h"
#include "engine/train/run.h"
#include "engine/train/verdict.h"

namespace kiln::logic_ca {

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
