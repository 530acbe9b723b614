#pragma once

#include "engine/train/task.h"

namespace kiln {

/// The median of what `measure` returns within about `budget` seconds, after a first call that is left out.
double medianOf(double budget, const std::function<double()>& measure);

/// The median wall time of warm, finished training steps, measured for about `budget` seconds.
double secondsPerStep(Task& task, const TrainSettings& settings, double budget);

}  // namespace kiln
