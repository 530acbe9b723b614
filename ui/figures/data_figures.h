#pragma once

#include "engine/models/supervised/probes.h"
#include "ui/plots/figure.h"

namespace kiln::ui {

/// A series of each class, the first two columns, or the series to forecast with its parts.
FigurePtr dataPreview(const data::Dataset& dataset);
/// The training cases of each class, or a histogram of the targets.
FigurePtr dataBalance(const data::Dataset& dataset);

/// The confusion matrix, or prediction against truth.
FigurePtr fitFigure(const data::Schema& schema, const supervised::Fit& fit);
/// The share of each class that is found, or both values case by case.
FigurePtr fitDetail(const data::Schema& schema, const supervised::Fit& fit);

}  // namespace kiln::ui
