#pragma once

#include <QImage>

#include "engine/bench/review.h"
#include "engine/runs/run_records.h"

namespace kiln::ui {

/// A small square picture of an experiment's target or data, which suits either theme. Any thread may make one.
QImage thumbnailOf(const Review& review);
/// Of a run's target or, if it learns from data, of its loss.
QImage thumbnailOf(const RunRecord& run);

}  // namespace kiln::ui
