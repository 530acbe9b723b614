#pragma once

#include "engine/runs/run_records.h"
#include "ui/plots/figure.h"

namespace kiln::ui {

/// A column of the chosen runs, or of all if none are: as each group's median and quartiles, or run by run.
FigurePtr comparisonCurves(const Comparison& comparison, std::vector<size_t> chosen, const std::string& column,
                           bool asBands);
/// For each group the share of seeds solved or, where nothing is ever solved, the median score on held-out data.
FigurePtr outcomeFigure(const Comparison& comparison);

}  // namespace kiln::ui
