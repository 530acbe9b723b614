#pragma once

#include "engine/runs/run_records.h"
#include "ui/plots/figure.h"

namespace kiln::ui {

/// A column of metrics or of a table, or a setting's key, as people say it.
QString columnInWords(const std::string& column);

/// A column of runs of one task: as each group's median and quartiles, or run by run. Null if none has it.
FigurePtr comparisonCurves(const Comparison& comparison, const std::vector<size_t>& runs, const std::string& column,
                           bool asBands);

/// For each of their groups the share of seeds solved or, where nothing is ever solved, the median score on held-out
/// data.
FigurePtr outcomeFigure(const Comparison& comparison, const std::vector<size_t>& runs);

}  // namespace kiln::ui
