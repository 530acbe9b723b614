#pragma once

#include "ui/document/run_controller.h"
#include "ui/plots/chart.h"

/// What both kinds of Train workspace show of a run.
namespace kiln::ui {

/// The values of a column that is measured only now and then.
Series checkedSeries(const Metrics& metrics, const std::string& column, const QString& name, Hue hue, double scale = 1);
std::vector<ChartData::Note> eventMarks(const RunController& run);
/// Why there is no curve yet.
QString curveHint(const RunController& run);

}  // namespace kiln::ui
