#pragma once

#include "engine/train/run.h"
#include "engine/train/verdict.h"

namespace kiln::supervised {

Verdict diagnose(const Metrics& metrics, const RunSummary& summary);

}  // namespace kiln::supervised
